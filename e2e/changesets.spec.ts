import path from 'node:path'
import { expect, rows, test } from './fixtures'
import { hangingCommand, isAlive, pidsIn } from './fixtures/programs'

test('a stopped land is read and forced, and a hanging command is ended', async ({ workbench, repo, box }) => {
  const { page } = workbench
  const [dee, eli, cy] = await workbench.agents('dee', 'eli', 'cy')
  await dee.start('Round the invoice totals', { paths: ['src/a.txt'] })
  await eli.start('Show prices with tax', { paths: ['src/a.txt'] })
  const before = repo.head()
  const stopped = await dee.land({ 'src/a.txt': rows({ 3: 'rounded' }) }, { message: 'Round each total' })
  expect(stopped.status).toBe('stopped')

  const sentence = 'dee was stopped: eli is also working on src/a.txt'
  await workbench.rows('Needs you').getByRole('button', { name: sentence }).dblclick()
  const details = page.getByRole('region', { name: 'Changeset details' })
  await expect(details).toContainText(sentence)
  await expect(details.locator('.diff-code[data-kind=added]')).toHaveText('rounded')
  await details.getByRole('tab', { name: 'Other side' }).click()
  await expect(details.getByRole('button', { name: 'Show prices with tax' })).toBeVisible()

  await details.getByRole('button', { name: 'Force land' }).click()
  const dialog = page.getByRole('dialog')
  await expect(dialog.getByRole('list', { name: 'What this overrides' })).toContainText(
    'eli is also working on src/a.txt',
  )
  expect(repo.head()).toBe(before)
  await dialog.getByLabel('Reason').fill('They are in different rows')
  await workbench.shot('changesets-force')
  await dialog.getByRole('button', { name: 'Force land' }).click()
  await expect(details).toContainText('dee landed on main, forced by the operator')
  await expect(details).toContainText('They are in different rows')
  expect(repo.git('log', '-1', '--format=%an %P %s', 'main')).toBe(`dee ${before} Round each total`)
  expect(repo.read('src/a.txt')).toBe(rows({ 3: 'rounded' }))
  expect(repo.git('status', '--porcelain')).toBe('')

  await details.getByRole('button', { name: 'the call' }).click()
  await expect(page.getByRole('region', { name: 'Call details' })).toContainText('commit_and_land')
  await page.keyboard.press('g')
  await page.keyboard.press('c')
  const pidFile = path.join(box.root, 'pids')
  const hanging = cy.try('meta_exec', { command: hangingCommand(pidFile) })
  const pids = await pidsIn(pidFile)
  await workbench.rows('Calls').filter({ hasText: 'meta_exec' }).getByRole('button', { name: 'Cancel' }).click()
  expect((await hanging).error.code).toBe('cancelled')
  expect(pids.filter(isAlive)).toEqual([])

  repo.write({ 'docs/c.txt': 'mine' })
  await workbench.show('overview')
  await expect(page.locator('.agent-tile').filter({ hasText: 'checkout' })).toContainText(/Uncommitted.*Your own edits/)
})

test('by keys alone, a stop is replayed against the present and then discarded', async ({ workbench, repo }) => {
  const { page } = workbench
  const [dee, eli, ada] = await workbench.agents('dee', 'eli', 'ada')
  await dee.start('Round the invoice totals', { task_key: 'BILL-42' })
  await eli.start('Fix the rounding', { task_key: 'BILL-42' })
  const { changeset } = await dee.land({ 'src/a.txt': rows({ 3: 'rounded' }) })
  await ada.land({ 'docs/c.txt': rows({ 1: 'Prices' }) })
  await workbench.show('changesets')
  await expect(workbench.rows('Changesets')).toHaveText([/dee was stopped: eli has the same task, BILL-42/, /Landed/])

  await page.keyboard.press('j')
  await expect(page.getByRole('button', { name: 'Replay' })).toBeVisible()
  await page.keyboard.press('r')
  const dialog = page.getByRole('dialog')
  await expect(dialog).toContainText('It still merges cleanly with main.')
  await expect(dialog).toContainText('eli has the same task, BILL-42')
  await eli.call('task_end')
  await dialog.getByRole('button', { name: 'Replay again' }).click()
  await expect(dialog).toContainText('The overlap has gone; it still needs force.')
  repo.commit({ 'src/a.txt': rows({ 3: 'by hand' }) })
  await dialog.getByRole('button', { name: 'Replay again' }).click()
  await expect(dialog).toContainText('It would conflict with main in src/a.txt.')
  await expect(dialog).not.toContainText('BILL-42')
  await workbench.shot('changesets-replay')
  await page.keyboard.press('Escape')
  await expect(dialog).toBeHidden()
  await expect(workbench.rows('Changesets').first()).toContainText('that has ended since')

  await page.keyboard.press('d')
  await dialog.getByLabel('Reason').fill('Done by hand')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('region', { name: 'Changeset details' })).toContainText('discarded by the operator')
  expect(await dee.try('changeset_status', { changeset })).toMatchObject({
    status: 'discarded',
    reason: 'Done by hand',
  })
})

test('a conflict is resolved hunk by hunk, and lands', async ({ workbench, repo }) => {
  const { page } = workbench
  const bo = await workbench.agent('bo')
  await bo.start('Rename the rows')
  repo.git('rm', '--quiet', 'src/b.txt')
  repo.commit({ 'src/a.txt': rows({ 2: 'main 2', 10: 'main 10', 18: 'main 18' }) })
  const files = {
    'src/a.txt': rows({ 2: 'bo 2', 10: 'bo 10', 18: 'bo 18' }),
    'src/b.txt': 'kept\n',
    'new.txt': 'new\n',
  }
  const { changeset } = await bo.land(files)
  expect((await bo.try('commit_and_land', { changeset, force: true })).status).toBe('conflict')

  await workbench.rows('Needs you').getByRole('button', { name: 'Resolve' }).click()
  const details = page.getByRole('region', { name: 'Changeset details' })
  const land = details.getByRole('button', { name: 'Resolve and land' })
  await expect(details).toContainText('0 of 4 resolved')
  await expect(land).toBeDisabled()
  await page.keyboard.press('1')
  await page.keyboard.press('3')
  await page.keyboard.press('e')
  await details.getByLabel('Resolved text').fill('by the operator')
  await page.keyboard.press('Escape')
  await page.keyboard.press('1')
  await expect(details.getByLabel('Resolved text')).toHaveValue('by the operator')
  await expect(details.getByRole('group', { name: 'src/b.txt' })).toContainText('Deletes the file, as main did.')
  await page.keyboard.press(',')
  await page.keyboard.press('2')
  await details.getByRole('button', { name: 'Back to your edit' }).click()
  await details.getByRole('tab', { name: 'Changes' }).click()
  await details.getByRole('tab', { name: 'Conflicts' }).click()
  await expect(details).toContainText('4 of 4 resolved')
  await workbench.shot('changesets-conflict')
  await details.getByRole('group', { name: 'src/b.txt' }).getByRole('button', { name: 'Take bo’s' }).click()
  await land.click()

  await expect(details).toContainText('bo landed on main')
  expect(repo.show('src/a.txt')).toBe(rows({ 2: 'main 2', 10: 'main 10\nbo 10', 18: 'by the operator' }))
  expect([repo.show('src/b.txt'), repo.show('new.txt')]).toEqual(['kept\n', 'new\n'])
})

test('what was joined is shown, and what was not gets a proposal', async ({ workbench, repo }) => {
  const { page } = workbench
  const files = (...names: string[]) => ({
    'shop.py': `def total(lines${names.map((name) => `, ${name}=None`).join('')}):\n    return sum(lines)\n${names.map((name) => `\n\ndef ${name}_of(line):\n    return line.${name}\n`).join('')}`,
    'run.py': `start()\n${names.map((name) => `add_${name}()\n`).join('')}`,
    'uv.lock': `version = 1\n${names.map((name) => `name = "${name}"\n`).join('')}`,
  })
  repo.commit({ 'swarmdeck.yaml': 'merge: structural\n', ...files() })
  await workbench.operator.request('settings.trust', {})
  const bo = await workbench.agent('bo')
  await bo.start('Add a fee')
  repo.commit(files('tax'))
  const { changeset } = await bo.land(files('fee'))
  expect((await bo.try('commit_and_land', { changeset, force: true })).status).toBe('conflict')

  await workbench.rows('Needs you').getByRole('button', { name: 'Resolve' }).click()
  const details = page.getByRole('region', { name: 'Changeset details' })
  await expect(details).toContainText('run uv lock in its folder')
  await expect(details).toContainText('0 of 2 resolved')
  await workbench.shot('changesets-proposal')
  await details.getByRole('button', { name: 'Keep both in this file' }).click()
  await details.getByRole('group', { name: 'uv.lock' }).getByRole('button', { name: 'Keep main’s' }).click()
  await details.getByRole('button', { name: 'Resolve and land' }).click()

  await details.getByRole('tab', { name: 'Joined' }).click()
  await expect(details.getByRole('group', { name: 'shop.py · line 1' })).toContainText(/main.*tax=None.*bo.*fee=None/)
  await workbench.shot('changesets-joined')
  for (const file of ['shop.py', 'run.py'] as const) expect(repo.show(file)).toBe(files('tax', 'fee')[file])
})

test('an underlined heading is text in the resolver, and no line end is added', async ({ workbench, repo }) => {
  const { page } = workbench
  const bo = await workbench.agent('bo')
  repo.commit({ 'README.md': 'Shop\n=======\nSells things.' })
  await bo.start('Rename the shop')
  repo.commit({ 'README.md': 'The web shop\n============\nSells all.' })
  const { changeset } = await bo.land({ 'README.md': 'Billing\n=======\nSells some.' })
  expect((await bo.try('commit_and_land', { changeset, force: true })).status).toBe('conflict')

  await workbench.rows('Needs you').getByRole('button', { name: 'Resolve' }).click()
  const details = page.getByRole('region', { name: 'Changeset details' })
  await details.getByRole('button', { name: 'Take bo’s' }).click()
  await workbench.shot('changesets-heading')
  await details.getByRole('button', { name: 'Resolve and land' }).click()
  await expect(details).toContainText('bo landed on main')
  expect(repo.show('README.md')).toBe('Billing\n=======\nSells some.')
})
