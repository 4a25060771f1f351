import fs from 'node:fs'
import path from 'node:path'
import { leftBy } from '../src-main/testing/scripted-launcher'
import { expect, test } from './fixtures'
import { HOOKED_FILES, hookedAgents } from './fixtures/hooked-agents'

test.beforeEach(({ repo }) => void repo.commit(HOOKED_FILES))

test('an error, a limit and unlanded edits need the operator, and one click continues', async ({ workbench }) => {
  const { page, operator } = workbench
  const [ada, bo, cy] = await hookedAgents(workbench, 3)
  await ada!.spend(120_000, 4000, 1.5)
  await ada!.post('plugin.failed', { action: 'wake it', cause: 'no such method' })
  await ada!.beginTurn()
  await ada!.endTurn('I have read <b>the totals</b>.')
  await ada!.failTurn('The model is overloaded', 529)
  await bo!.spend(1000, 0)
  await bo!.failTurn('Your quota resets at noon', 429)
  fs.writeFileSync(path.join(cy!.worktree, 'src/a.txt'), 'half done\n')
  do await cy!.beginTurn()
  while (await cy!.endTurn('I think that is all.'))

  const needs = workbench.rows('Needs you')
  await expect(needs).toContainText([/API error.*overloaded/, /Usage limit.*resets at noon/, /Unlanded.*script-3/])
  await expect(page.getByText(/^In all/)).toHaveText('In all 125K tokens, $1.50 (the cost of 1 of 2 agents)')
  await workbench.shot('needs')

  const card = page.getByRole('group', { name: 'State of the program' })
  const told = /API error.*124K tokens, \$1\.50.*overloaded.*I have read <b>the totals<\/b>.*could not wake it/
  await needs.getByRole('button', { name: /^script-1/ }).click()
  await expect(page.getByRole('region', { name: 'Task', exact: true })).toContainText(
    /overloaded.*API error.*I have read <b>the totals<\/b>.*could not wake it/,
  )
  await workbench.shot('card-in-task')
  await workbench.show('agents')
  await expect(workbench.rows('Agents')).toContainText([
    /API error.*\$1\.50/,
    /Usage limit[^$]*1K tokens[^$]*$/,
    /Unlanded/,
  ])
  await workbench.shot('agents-usage')
  await workbench.rows('Agents').first().click()
  await expect(card).toContainText(told)
  await workbench.shot('card-in-agents')

  await workbench.show('overview')
  await needs.first().getByRole('button', { name: 'Continue' }).dblclick()
  await needs.getByRole('button', { name: /^script-1/ }).click()
  await expect(page.locator('.xterm-rows')).toContainText('Go on with your task.')
  expect((await operator.request('calls.list', { filter: 'tool:launches.continue' })).matching).toBe(1)
  await ada!.beginTurn()
  await expect(card).toContainText('Working')
})

test('an agent that a restart cut off is resumed with one click', async ({ box, repo, open }) => {
  const host = await box.serve(repo.dir)
  const workbench = await open(repo.dir)
  const [ada] = await hookedAgents(workbench, 1)
  await ada!.beginTurn()
  await host.end()
  await workbench.page.getByRole('button', { name: 'Start the host' }).click()
  const need = workbench.rows('Needs you').filter({ hasText: 'script-1 was interrupted' })
  await expect(need).toBeVisible()
  await workbench.shot('needs-resume')
  await need.getByRole('button', { name: 'Resume' }).click()
  await expect(need).toBeHidden()
  await workbench.show('tasks')
  await expect(workbench.rows('Tasks')).toContainText(['Working', 'script-1'])
})

test("an agent's own edits and commands read as sentences in Calls and on the timeline", async ({ workbench }) => {
  const { page, operator } = workbench
  const [ada] = await hookedAgents(workbench, 1)
  const edit = { tool: 'edit', args: { filePath: path.join(ada!.worktree, 'src/a.txt') } }
  await ada!.beginTurn()
  await ada!.post('tool.execute.before', edit)
  await ada!.post('tool.execute.after', {
    ...edit,
    diff: '--- src/a.txt\n+++ src/a.txt\n@@ -1 +1 @@\n-row 1\n+rounded\n',
  })
  await operator.request('messages.send', { to: [ada!.name], text: 'Mind the cents' })
  await ada!.post('tool.execute.after', { tool: 'bash', args: { command: 'npm test' }, exit: 1 })

  await workbench.show('calls')
  const rows = workbench.rows('Calls').filter({ hasText: /own_|hook/ })
  await expect(rows).toHaveText([/^OK.*Edit src\/a\.txt/, /^Failed.*Run npm test/])
  const details = page.getByRole('region', { name: 'Call details' })
  await rows.first().click()
  await expect(details).toContainText('rounded')
  await workbench.shot('calls-own-edit')
  await rows.last().click()
  await expect(details).toContainText(/What the model was told.*Mind the cents/s)
  await expect(details.getByRole('button', { name: 'Replay' })).toHaveCount(0)
  await workbench.shot('calls-own-command')

  await workbench.show('timeline')
  const latest = page.getByRole('list', { name: 'Latest events' })
  await expect(latest).toContainText('script-1 ran a command that failed: npm test')
  await expect(latest).toContainText('script-1 edited src/a.txt')
  await workbench.shot('timeline-own-tools')
})

test('a launch takes a model, and a prompt says that it waits for a dialog', async ({ workbench }) => {
  const { page, operator } = workbench
  await operator.request('settings.trust', {})
  await workbench.show('tasks')
  await page.getByRole('button', { name: 'Add tasks' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Task', { exact: true }).fill('note and hang\nProceed? [y/n]')
  await dialog.getByLabel('Model').fill('small-1')
  await workbench.shot('launch-model')
  await dialog.getByRole('button', { name: 'Add', exact: true }).click()
  await expect(page.getByRole('group', { name: 'State of the program' })).toContainText(/Waits for input.*small-1/)
  expect(leftBy('script-1', 'note').env.SWARMDECK_MODEL).toBe('small-1')

  await page.getByRole('button', { name: 'More actions' }).click()
  await page.getByRole('menuitem', { name: 'Send a prompt' }).click()
  await expect(dialog).toContainText('the prompt waits')
  await dialog.getByLabel('Prompt').fill('Do not greet anyone')
  await dialog.getByRole('button', { name: 'Send' }).click()
  await expect(page.getByText('The text for script-1 waits', { exact: true })).toBeVisible()
})

test('the Connect panel offers the hooks', async ({ workbench }) => {
  const { page } = workbench
  await page.getByRole('button', { name: 'Connect an agent' }).first().click()
  await page.getByRole('button', { name: 'Add hooks' }).click()
  await expect(page.getByRole('dialog')).toContainText(/settings\.local\.json.*PostToolUse/s)
  await workbench.shot('connect-hooks')
})
