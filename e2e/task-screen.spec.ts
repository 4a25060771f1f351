import fs from 'node:fs'
import path from 'node:path'
import { writeFiles } from '../src-main/testing/sandbox'
import { SCRIPTED_SETTINGS } from '../src-main/testing/scripted-launcher'
import { expect, rows, test } from './fixtures'
import { checkAccessibility } from './fixtures/axe'
import { answerDialogs } from './fixtures/desktop'
import type { Workbench } from './fixtures/workbench'

const TOTALS = `import type { Line } from './line'

/** The sum of an order, in cents. */
export function total(lines: Line[]): number {
  return lines.reduce((sum, line) => sum + line.price, 0)
}
`
const TAXED = TOTALS.replace('Line[]', 'Line[], tax = 0.2').replace('line.price', 'line.price * (1 + tax)')

async function addTasks({ operator }: Workbench, ...texts: string[]) {
  await operator.request('settings.trust', {})
  const added = await operator.request('tasks.add', { tasks: texts.map((task) => ({ launcher: 'script', task })) })
  return added.map(({ task }) => task)
}

async function openTask({ page }: Workbench, task: string) {
  await page.evaluate((id) => location.assign(`#/tasks/task/${id}`), task)
  return page.getByRole('region', { name: 'Task', exact: true })
}

test("a crashed agent's work is read, opened, continued with comments and landed once", async ({ repo, open }) => {
  repo.commit({ 'swarmdeck.yaml': SCRIPTED_SETTINGS, 'src/totals.ts': TOTALS })
  const workbench = await open(repo.dir)
  const { page, operator, app } = workbench
  const [task] = await addTasks(workbench, 'Add tax to the totals, ask about the greeting, then fail')
  const story = () => operator.request('tasks.show', { task: task! })
  const screen = await openTask(workbench, task!)
  const terminal = screen.locator('.xterm-rows')
  const dialog = page.getByRole('dialog')
  await expect(terminal).toContainText('What shall the greeting say?')
  writeFiles((await story()).worktree!, { 'src/totals.ts': TAXED, 'src/a.txt': rows({ 3: 'taxed' }) })
  await expect(screen.locator('.diff-file')).toHaveCount(2)

  await screen.getByRole('checkbox', { name: 'Viewed src/a.txt' }).check()
  await screen.getByRole('button', { name: 'Comment on removed line 5' }).click()
  await page.keyboard.type('Keep a total without tax')
  await workbench.shot('task-working')
  await checkAccessibility(page, 'task-working')
  await page.reload()
  await expect(screen.getByLabel('Your comment on removed line 5')).toHaveValue('Keep a total without tax')
  await expect(screen).toContainText('1 of 2 viewed')

  await expect(terminal).toContainText('What shall the greeting say?')
  await page.keyboard.press('t')
  await page.keyboard.type('good morning\n')
  await expect(screen.getByRole('status').first()).toContainText('left edits to 3 files')
  await workbench.shot('task-unlanded')

  const warnings = await answerDialogs(app!, 'OK')
  const opened = await app!.evaluateHandle(({ app: electron, shell }) => {
    const addresses: string[] = []
    electron.getApplicationNameForProtocol = (address) => (address.startsWith('zed:') ? 'Zed' : '')
    shell.openExternal = async (address) => void addresses.push(address)
    return addresses
  })
  const openIn = async (editor: string) => {
    await screen.getByRole('button', { name: 'Open in editor' }).click()
    await page.getByRole('menuitem', { name: editor }).click()
  }
  await openIn('Cursor')
  await expect.poll(warnings).toEqual([expect.stringContaining('Cursor is not installed')])
  await expect(screen.getByRole('tab', { name: 'Run' })).toBeVisible()
  await openIn('Zed')
  await expect.poll(() => opened.jsonValue()).toHaveLength(1)
  const folder = decodeURIComponent((await opened.jsonValue())[0]!.replace('zed://file', ''))
  expect(fs.readFileSync(path.join(folder, 'greeting.txt'), 'utf8')).toBe('good morning\n')

  await screen.getByRole('button', { name: 'Continue with comments' }).click()
  await workbench.shot('task-continue')
  await dialog.getByRole('button', { name: 'Continue' }).dblclick()
  await expect(screen.getByRole('region', { name: 'Terminal of script-2' })).toContainText('Keep a total without tax')
  await expect(screen.locator('.diff-below')).toContainText('You: Keep a total without tax')
  expect((await story()).launches).toHaveLength(2)

  await screen.getByRole('button', { name: 'Land', exact: true }).click()
  await dialog.getByLabel('Commit message').fill('Add tax to the totals')
  await dialog.getByRole('button', { name: 'Land' }).dblclick()
  await expect(page.getByText('script-2 landed on main').first()).toBeVisible()
  expect([repo.show('src/totals.ts'), (await story()).commits.length]).toEqual([TAXED, 1])
  await screen.getByRole('tab', { name: 'History' }).click()
  await expect(screen.getByRole('list', { name: 'What happened' })).toContainText('Unlanded')
  await workbench.shot('task-history')
  await checkAccessibility(page, 'task-history')
})

test('keys go only where the operator put them', async ({ repo, open }) => {
  repo.commit({ 'swarmdeck.yaml': SCRIPTED_SETTINGS })
  const workbench = await open(repo.dir)
  const { page, operator } = workbench
  const [shown, other] = await addTasks(workbench, 'edit and ask', 'ask too')
  const story = (task: string) => operator.request('tasks.show', { task })
  const screen = await openTask(workbench, shown!)
  await expect(screen.locator('.xterm-rows')).toContainText('What shall the greeting say?')
  const { launch, agent } = await story(shown!)
  await page.keyboard.press('t')
  await page.keyboard.type('goo')

  // Outside the terminal, X and Enter would cancel the task.
  await operator.request('launches.stop', { launches: [launch!] })
  await expect(screen.getByRole('status').first()).toContainText('left edits')
  await operator.request('tasks.continue', { task: shown! })
  await expect(screen.getByRole('status').first()).toContainText(/greeting say|is working/)
  await expect.poll(async () => (await story(shown!)).launches.at(-1)?.state).toBe('waiting')
  await page.keyboard.type('d x\nx')
  await expect(screen.getByRole('region', { name: `Terminal of ${agent}` })).toBeVisible()
  await page.evaluate((id) => location.assign(`#/tasks/task/${id}`), other!)
  await expect(screen.locator('.xterm-rows')).toContainText('Working on ask too')
  await page.keyboard.type('x marks it\n')
  await expect(page.getByRole('dialog')).toBeHidden()
  for (const task of [shown!, other!]) expect((await story(task)).launches.at(-1)?.state).not.toBe('exited')
  await expect(screen.locator('.xterm-rows')).not.toContainText('marks')

  await page.keyboard.press('x')
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel the task' }).click()
  await expect(screen.getByRole('status').first()).toContainText('The operator cancelled it')
})

test('a task is answered, commented on, and reviewed in two rounds', async ({ repo, open }) => {
  const gate = 'checks: [{ name: test, gate: true, command: ["true"] }]'
  repo.commit({ 'swarmdeck.yaml': `review: { refs: [main] }\n${gate}\n`, 'src/totals.ts': TOTALS })
  const workbench = await open(repo.dir)
  const { page, operator } = workbench
  await operator.request('settings.trust', {})
  const [ada, bo] = await workbench.agents('ada', 'bo')
  const { worktree } = await ada.start('Add tax to the totals', { worktree: true, task_key: 'BILL-42' })
  writeFiles(worktree, { 'src/totals.ts': TAXED })
  const screen = await openTask(workbench, 'BILL-42')
  const dialog = page.getByRole('dialog')
  const comment = async (line: number, text: string) => {
    await screen.getByRole('button', { name: `Comment on line ${line}` }).click()
    await page.keyboard.type(text)
  }

  const asking = ada.call('ask_operator', { text: 'Is the tax 20% in every country?', wait_s: 45 })
  await bo.start('Round the totals', { paths: ['src/totals.ts'] })
  await screen.getByRole('tab', { name: 'Overlaps' }).click()
  await expect(screen.getByRole('list', { name: 'Overlaps now' })).toContainText('bo: Round the totals')
  await screen.getByLabel('Your answer').fill('No, it is per country')
  await workbench.shot('task-question')
  await checkAccessibility(page, 'task-question')
  await page.keyboard.press('Enter')
  expect((await asking).answer).toBe('No, it is per country')
  await screen.getByRole('tab', { name: 'Questions' }).click()
  await expect(screen.getByRole('list', { name: 'Questions' })).toContainText('You: No, it is per country')
  await bo.call('task_end')

  await screen.getByRole('tab', { name: 'Changes' }).click()
  await comment(4, 'No default')
  await screen.getByRole('button', { name: 'Send comments' }).click()
  await expect(screen.locator('.diff-below')).toContainText('You: No default')
  expect((await ada.call('who')).text).toContain('src/totals.ts:4: No default')

  const { changeset } = await ada.call('commit_and_land')
  await expect(screen.getByRole('button', { name: 'Approve' })).toBeVisible()
  const waiting = ada.call('changeset_status', { changeset, wait_s: 45 })
  await comment(5, 'Round it')
  await page.keyboard.press('Control+Enter')
  expect((await waiting).guidance).toContain('If a change is asked for')
  writeFiles(worktree, {
    'src/totals.ts': TAXED.replace('line.price * (1 + tax)', 'Math.round(line.price * (1 + tax))'),
  })
  await ada.call('commit_and_land')
  await screen.getByRole('tab', { name: 'Since review' }).click()
  await expect(screen.locator('.diff-code[data-kind=added]')).toHaveText([/Math.round/])
  await workbench.shot('task-since-review')
  await screen.getByRole('tab', { name: /^Review/ }).click()
  await expect(screen.getByRole('list', { name: 'Reviews' })).toContainText(/on an earlier version.*Round it/)
  await screen.getByRole('tab', { name: 'Checks' }).click()
  await expect(screen.getByRole('group', { name: 'Checks' })).toContainText(/test.*Passed/)
  await workbench.shot('task-checks')
  await screen.getByRole('button', { name: 'Approve' }).click()
  await dialog.getByRole('button', { name: 'Approve' }).click()
  await expect.poll(() => repo.show('src/totals.ts')).toContain('Math.round')
})

test('a blocked task is started, and its stop and conflict are settled on its screen', async ({ repo, open }) => {
  repo.commit({ 'swarmdeck.yaml': SCRIPTED_SETTINGS })
  const workbench = await open(repo.dir)
  const { page, operator } = workbench
  const [first] = await addTasks(workbench, 'fail at once')
  const [added] = await operator.request('tasks.add', {
    tasks: [{ launcher: 'script', task: 'edit it', after: [first!] }],
  })
  const screen = await openTask(workbench, added!.task)
  const standing = screen.getByRole('status').first()
  const press = async (name: string) => {
    await screen.getByRole('button', { name, exact: true }).click()
    await page.getByRole('dialog').getByRole('button', { name, exact: true }).click()
  }
  await expect(standing).toContainText('“fail at once”, which has failed')
  await workbench.shot('task-blocked')
  await press('Start')
  await expect(standing).toContainText('left edits to 1 file')

  repo.commit({ 'draft.txt': 'by hand\n' })
  await press('Land')
  await press('Force land')
  await expect(standing).toContainText('conflicts with main in draft.txt')
  await screen.getByRole('tab', { name: 'Conflicts' }).click()
  await expect(screen.getByRole('tabpanel')).toContainText(/by hand.*half done/s)
  await workbench.shot('task-conflict')
  await checkAccessibility(page, 'task-conflict')
  await screen.getByRole('button', { name: 'Discard' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Discard' }).click()
  await expect(standing).toContainText('was discarded')
  expect(repo.show('draft.txt')).toBe('by hand\n')
})
