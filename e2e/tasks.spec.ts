import { SCRIPTED_SETTINGS } from '../src-main/testing/scripted-launcher'
import { expect, test } from './fixtures'
import { checkAccessibility } from './fixtures/axe'
import type { Workbench } from './fixtures/workbench'

test.beforeEach(({ repo }) => void repo.commit({ 'swarmdeck.yaml': SCRIPTED_SETTINGS }))

async function add({ operator }: Workbench, texts: string[]) {
  await operator.request('settings.trust', {})
  return operator.request('tasks.add', { tasks: texts.map((task) => ({ task, launcher: 'script' })) })
}

test('a pasted list is put in order, and a task behind a failed one says so', async ({ workbench, repo }) => {
  const { page, operator } = workbench
  await operator.request('settings.trust', {})
  await page.keyboard.press('Shift+N')
  const dialog = page.getByRole('dialog', { name: 'Add tasks' })
  await dialog.getByRole('button', { name: 'A list of tasks' }).click()
  await page.keyboard.press('Tab')
  await page.keyboard.insertText('- T-1: fail at once\n- [x] done before\n- T-2: edit and land\n  with care\n- hang on')
  await dialog.getByRole('button', { name: 'One after another' }).click()
  const toggleLast = async () => {
    await dialog.getByRole('button', { name: 'What task 1 comes after' }).click()
    await page.keyboard.type('hang\n')
    await workbench.shot('add-after')
    await page.keyboard.press('Escape')
  }
  await toggleLast()
  await expect(dialog.getByRole('alert')).toContainText('Tasks 1, 2 and 3 wait for each other')
  await expect(dialog.getByRole('button', { name: 'Add 3 tasks' })).toBeDisabled()
  await toggleLast()
  await workbench.shot('add-list')
  await checkAccessibility(page, 'adding a list')
  await dialog.getByRole('button', { name: 'Add 3 tasks' }).click()

  const rows = workbench.rows('Tasks')
  await expect(rows).toHaveText([
    'Failed1',
    /^T-1 fail at once/,
    'Blocked2',
    /^T-2 edit and land.*which has failed/,
    /^hang on.*stuck behind/,
  ])
  await page.getByRole('button', { name: 'Order', exact: true }).click()
  const boxes = page.getByRole('group', { name: 'The order of tasks' }).getByRole('button')
  await expect(boxes).toHaveText([/^T-1.*Failed/, /^T-2.*Behind one/, /^hang on.*Behind one/])
  await checkAccessibility(page, 'the order of tasks')

  await boxes.nth(1).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('T-2 edit and land')
  await page.keyboard.press('Shift+O')
  const order = page.getByRole('dialog')
  await order.getByRole('option', { name: 'hang on' }).click()
  await order.getByRole('button', { name: 'Save' }).click()
  await expect(order.getByRole('alert')).toBeVisible()
  await workbench.shot('order-dialog')
  for (const name of ['hang on', 'T-1']) await order.getByRole('option', { name }).click()
  await order.getByRole('button', { name: 'Save' }).click()
  await expect(order).toBeHidden()
  await workbench.show('tasks')
  await expect(rows).toContainText(['Failed', 'T-1', 'Working', 'hang on', 'Landed', /T-2.*script-\d1 file/])
  expect(repo.show('draft.txt')).toBe('half done\n')
})

test('the Overview tells what became of the tasks, and each is settled there', async ({ workbench, repo }) => {
  const { page } = workbench
  await add(workbench, ['edit and fail', 'fail at once', 'look around', 'ask for a greeting and land it'])
  const ada = await workbench.agent('ada')
  await ada.start('Choose a currency')
  const answered = ada.call('ask_operator', { text: 'Euros or pounds?', wait_s: 45 })
  const since = page.getByRole('group', { name: 'Since you last looked' })
  const counts = since.locator('[aria-expanded]')
  await expect(counts).toHaveText(['0Landed', '1Left unlanded', '1Failed', '1Changed nothing', '1Asked'])
  await expect(page.getByRole('button', { name: /^script-1 Unlanded/ })).toBeVisible()
  const needs = workbench.rows('Needs you')
  await expect(needs).toHaveCount(4)
  await counts.getByText('Left unlanded').click()
  await expect(workbench.rows('Left unlanded')).toContainText(['edit and fail'])
  await workbench.shot('overview-morning')
  await checkAccessibility(page, 'the Overview in the morning')

  const dialog = page.getByRole('dialog')
  const press = (hasText: string, name: string) =>
    needs.filter({ hasText }).getByRole('button', { name, exact: true }).click()
  await press('Euros or pounds?', 'Answer')
  await page.keyboard.type('Euros\n')
  expect((await answered).answer).toBe('Euros')
  await press('ask for a greeting', 'Answer')
  await expect(dialog.locator('.xterm-rows')).toContainText('What shall the greeting say?')
  await workbench.shot('overview-terminal')
  await page.keyboard.type('good morning\n')
  await expect(dialog.locator('.xterm-rows')).toContainText('landed')
  await page.keyboard.press('Escape')
  await dialog.getByRole('button', { name: 'Done' }).click()
  await press('edit and fail', 'Land')
  await dialog.getByRole('button', { name: 'Land' }).click()
  await press('fail at once', 'Dismiss')
  await expect(page.getByText('Nothing needs you.')).toBeVisible()
  expect([repo.show('draft.txt'), repo.show('greeting.txt')]).toEqual(['half done\n', 'good morning\n'])
  await expect(counts.first()).toHaveText('2Landed')

  await page.getByRole('button', { name: 'Count from now' }).click()
  await expect(counts.first()).toHaveText('0Landed')
  await page.reload()
  await expect(counts).toHaveText(Array(5).fill(/^0/))
})

test("a lead's proposals are one plan, which one click starts in its order", async ({ workbench }) => {
  const { page, operator } = workbench
  await operator.request('settings.trust', {})
  const lead = await workbench.agent('lead')
  await lead.start('Split the billing work')
  const { task } = await lead.call('task_add', { task: 'hang on to the schema' })
  await lead.call('task_add', { task: 'Then the totals', after: [task] })
  await lead.call('task_add', { task: 'Look at the docs' })
  const plan = page.getByRole('region', { name: 'lead proposes 3 tasks' })
  await expect(plan).toContainText(/for Split the billing work.*schema.*totals.*docs/)
  await workbench.shot('overview-plan')
  await checkAccessibility(page, 'a plan')
  await plan.getByRole('button', { name: 'Start the plan' }).dblclick()
  await expect(page.getByText('Nothing needs you.')).toBeVisible()
  await page.getByRole('button', { name: /^Tasks: .*1 blocked/ }).click()
  await expect(workbench.rows('Tasks')).toContainText(['Working', 'schema', 'Blocked', 'totals', 'No change', 'docs'])
})

test('side by side, keys stay with the terminal whose program has exited', async ({ workbench, repo }) => {
  const { page } = workbench
  await add(workbench, ['ask first', 'ask second and land'])
  await workbench.show('terminals')
  const panes = page.getByRole('region', { name: /^Terminal of/ })
  await expect(panes.locator('.xterm-rows')).toContainText(['greeting say?', 'greeting say?'])
  await panes.first().locator('.xterm-screen').click()
  await page.keyboard.type('one\n')
  await expect(panes.first()).toContainText('Exited 0')
  await page.keyboard.type('stray\n')
  await panes.last().locator('.xterm-screen').click()
  await page.keyboard.type('two\n')
  await expect(panes.last().locator('.xterm-rows')).toContainText('landed')
  expect(repo.show('greeting.txt')).toBe('two\n')
})

test('among 5,000 tasks, some are found, marked and cancelled', async ({ workbench }) => {
  const { page, operator } = workbench
  await operator.request('pause.set', { paused: true })
  for (const batch of 'abcde')
    await add(
      workbench,
      Array.from({ length: 1000 }, (_, index) => `Chore ${batch}${index}.`),
    )
  await workbench.show('tasks')
  const rows = workbench.rows('Tasks')
  await expect(rows.first()).toHaveText('Queued5,000')
  expect(await rows.count()).toBeLessThan(60)

  await page.keyboard.press('/')
  await page.keyboard.type('c99\n')
  await expect(page.getByText('11 of 5,000 tasks')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+a')
  await page.keyboard.press('x')
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel 11 tasks' }).click()
  await expect(rows.first()).toHaveText('Cancelled11')

  await page.keyboard.press('ControlOrMeta+k')
  await page.keyboard.type('chore e500')
  await page.getByRole('option', { name: 'Task Chore e500.' }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Chore e500.')
})
