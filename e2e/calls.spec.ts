import path from 'node:path'
import { expect, test } from './fixtures'
import { hangingCommand, isAlive, pidsIn } from './fixtures/programs'

test('one click ends a hanging command and all its children', async ({ workbench, box }) => {
  const { page } = workbench
  await workbench.show('calls')
  await expect(page.getByText('No calls yet')).toBeVisible()
  await workbench.shot('calls-empty')
  const cy = await workbench.agent('cy')
  const pidFile = path.join(box.root, 'pids')
  const answer = cy.try('meta_exec', { command: hangingCommand(pidFile) })
  const pids = await pidsIn(pidFile)

  const row = workbench.rows('Calls').filter({ hasText: 'meta_exec' })
  await row.getByText('meta_exec').click()
  const details = page.getByRole('region', { name: 'Call details' })
  await expect(details.locator('.ansi-red')).toHaveText('stuck')
  await workbench.shot('calls-running')
  expect(pids.filter(isAlive)).toHaveLength(3)

  await row.getByRole('button', { name: 'Cancel' }).click()
  await expect(row).toContainText('Cancelled')
  expect(pids.filter(isAlive)).toEqual([])
  expect((await answer).error.code).toBe('cancelled')
  await expect(details).toContainText('in a loop')
})

test('a selection is cancelled, and the rest go on', async ({ workbench }) => {
  const { page } = workbench
  await workbench.show('calls')
  const [ada, bo] = await workbench.agents('ada', 'bo')
  const answers = [ada, ada, bo].map((agent) => agent.try('meta_exec', { command: ['sleep', '600'] }).catch(() => {}))
  await page.getByRole('button', { name: '3 in progress' }).click()
  await page.getByRole('combobox', { name: 'Filter' }).fill('status:running agent:ada')
  await expect(workbench.rows('Calls')).toHaveCount(2)
  await page.getByRole('grid', { name: 'Calls' }).press('ControlOrMeta+a')
  await page.getByRole('button', { name: 'Cancel 2 calls' }).click()
  expect((await Promise.all(answers.slice(0, 2))).map((answer) => answer?.error.code)).toEqual([
    'cancelled',
    'cancelled',
  ])
  await expect(page.getByRole('button', { name: '1 in progress' })).toBeVisible()
})

test('failed projects come first, each with its exit status and output', async ({ open, box }) => {
  for (const name of ['api', 'cli', 'web']) box.repo(`all/${name}`, { name })
  const workbench = await open(path.join(box.root, 'all'))
  const ada = await workbench.agent('ada')
  const script = `if grep -q web name; then printf '\\033[31m2 tests failed\\033[0m\\n'; exit 3; fi; printf '\\033[32mpassed\\033[0m\\n'`
  await ada.try('meta_exec', { command: ['sh', '-c', script] })
  await workbench.show('calls')
  await workbench.rows('Calls').filter({ hasText: 'meta_exec' }).getByText('Partial').click()
  const projects = workbench.page.getByRole('list', { name: 'Projects' }).getByRole('listitem')
  await expect(projects).toHaveText([/^web.*exit 3.*Failed.*2 tests failed/s, /^api.*exit 0/s, /^cli.*exit 0/s])
  await workbench.shot('calls-projects')
})

test('filters complete and search the whole journal, and the list follows, pages and pauses', async ({ workbench }) => {
  const { page } = workbench
  const [ada, bo] = await workbench.agents('ada', 'bo')
  await bo.try('read_file', { path: 'no/such/file.txt' })
  for (let round = 0; round < 35; round++) await Promise.all(Array.from({ length: 20 }, () => ada.call('who')))
  await workbench.show('calls')
  const rows = workbench.rows('Calls')
  const oldest = rows.filter({ hasText: 'no/such/file.txt' })
  await ada.call('read_file', { path: 'src/a.txt' })
  await expect(rows.last()).toContainText('src/a.txt')
  await expect(rows.last()).toBeInViewport()
  expect(await rows.count()).toBeLessThan(60)
  await workbench.shot('calls-list')

  await expect(async () => {
    await page.getByRole('grid', { name: 'Calls' }).evaluate((grid) => grid.scrollTo(0, 0))
    await expect(oldest).toBeVisible({ timeout: 300 })
  }).toPass()
  await page.keyboard.press('f')
  await expect(rows.last()).toContainText('src/a.txt')

  await page.keyboard.press('p')
  await ada.call('read_file', { path: 'src/b.txt' })
  await expect(page.getByText(/^70[3-9] calls$/)).toBeVisible()
  await expect(rows.last()).toContainText('src/a.txt')
  await page.keyboard.press('p')
  await expect(rows.last()).toContainText('src/b.txt')

  await page.keyboard.press('/')
  await page.keyboard.type('ag')
  await page.keyboard.press('Tab')
  await workbench.shot('calls-completion')
  await page.getByRole('option', { name: 'agent:bo' }).click()
  await expect(page.getByRole('combobox', { name: 'Filter' })).toHaveValue('agent:bo ')
  await expect(rows).toHaveText([/no\/such\/file/])
  await expect(page.getByText(/^1 of 70\d calls$/)).toBeVisible()
})

test('a replay checks edited arguments, and shows the two results as a diff', async ({ workbench }) => {
  const { page } = workbench
  const ada = await workbench.agent('ada')
  await ada.call('meta_exec', { command: ['echo', 'first'] })
  await workbench.show('calls')
  await workbench.rows('Calls').getByText('meta_exec').click()
  await page.getByRole('button', { name: 'Replay…' }).click()
  const dialog = page.getByRole('dialog', { name: 'Replay meta_exec' })
  const replay = dialog.getByRole('button', { name: 'Replay and write' })
  for (const [text, problem] of [
    ['{', 'This is not JSON'],
    ['{"command": "echo"}', 'command: Invalid input: expected array'],
    ['{"command": ["echo"], "loud": true}', 'Unrecognized key: "loud"'],
  ] as const) {
    await dialog.getByLabel('Arguments').fill(text)
    await expect(dialog).toContainText(problem)
    await expect(replay).toBeDisabled()
  }
  await workbench.shot('calls-replay')
  await dialog.getByLabel('Arguments').fill('{"command": ["echo", "second"], "tag": null}')
  await replay.click()
  await expect(page.getByRole('group', { name: 'Difference' })).toContainText(/"stdout": "first.*"stdout": "second/s)
  await expect(workbench.rows('Calls').getByRole('img', { name: 'A replay' })).toHaveCount(1)
  await workbench.shot('calls-difference')
})

test('the raw traffic shows frames and refused requests, and leads to their calls', async ({ workbench }) => {
  const { page } = workbench
  await workbench.show('calls')
  await page.getByRole('switch', { name: 'Raw traffic' }).click()
  const ada = await workbench.agent('ada')
  await ada.call('who')
  await fetch((await workbench.operator.request('host.info', {})).mcp_url, { method: 'POST' })
  const frames = workbench.rows('Raw traffic')
  await expect(frames.filter({ hasText: 'Refused 401' }).last()).toBeVisible()
  await frames.filter({ hasText: 'tools/call' }).first().click()
  await workbench.shot('calls-traffic')
  await page.getByRole('button', { name: 'Show its call' }).click()
  await page.getByRole('tab', { name: 'Frames' }).click()
  await expect(page.getByRole('group', { name: 'Frames' })).toContainText('"name": "who"')
  await expect(page.locator('body')).not.toContainText(ada.token)
})

test('a call that answered that its changeset waits is not in progress', async ({ workbench }) => {
  const ada = await workbench.agent('ada')
  await workbench.operator.request('pause.set', { paused: true })
  expect((await ada.land({ 'src/a.txt': 'new\n' })).status).toBe('waiting')
  void ada.try('meta_exec', { command: ['true'] }).catch(() => {})
  await workbench.show('calls')
  await workbench.page.getByRole('button', { name: '1 in progress' }).click()
  await expect(workbench.rows('Calls')).toHaveText([/^Waiting.*meta_exec/])
})
