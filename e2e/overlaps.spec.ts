import { startInWorktree } from '../src-main/testing/worktree'
import { expect, rows, test } from './fixtures'

test('an overlap says who has been told, and a stop puts its file among the hot ones', async ({ workbench }) => {
  const { page } = workbench
  const [bo, cy, rex] = await workbench.agents('bo', 'cy', 'rex')
  await bo.start('Shorten the tokens', { paths: ['src/a.txt'] })
  await cy.start('Log each refresh', { paths: ['src/a.txt'] })
  await rex.start('Page the orders', { paths: ['src/b.txt'] })
  await workbench.show('overlaps')
  const pairs = workbench.rows('Overlaps')
  await expect(pairs).toHaveText([/Same file.*bo not told/])
  await expect(workbench.rows('Who is where')).toHaveText(['src', /^a\.txt(bo, cy|cy, bo)Same file$/, 'b.txtrex'])

  await bo.land({ 'src/a.txt': rows({ 3: 'shorter' }) })
  await expect(pairs).toHaveText([/both told/])
  await expect(page.getByRole('list', { name: 'Files that cause stops' })).toHaveText('src/a.txt1 stop')
  await workbench.rows('Who is where').filter({ hasText: 'a.txt' }).click()
  await expect(page.getByRole('heading', { name: '2 sessions in src/a.txt' })).toBeVisible()
  await workbench.shot('overlaps-file')

  await pairs.click()
  await expect(page.getByRole('region', { name: 'bo’s side' })).toContainText('shorter')
  await expect(page.getByRole('region', { name: 'cy’s side' })).toContainText('No unlanded changes here.')
  await page.keyboard.press('n')
  await expect(pairs).toHaveCount(3)
  await cy.call('task_end')
  await expect(page.getByText('That overlap has gone.')).toBeVisible()
})

test('a conflict between two worktrees appears and goes with their edits alone', async ({ workbench }) => {
  const { page } = workbench
  const [ada, bo] = await workbench.agents('ada', 'bo')
  const mine = await startInWorktree(ada, 'Round the totals')
  const theirs = await startInWorktree(bo, 'Rename the logger')
  await workbench.show('overlaps')
  const pairs = workbench.rows('Overlaps')
  mine.write({ 'src/a.txt': rows({ 3: 'rounded' }) })
  theirs.write({ 'src/a.txt': rows({ 18: 'renamed' }) })
  await expect(pairs).toHaveText([/Same file/])
  await pairs.click()
  const side = page.getByRole('region', { name: 'bo’s side' })
  await expect(side).toContainText('renamed')

  theirs.write({ 'src/a.txt': rows({ 3: 'clashing' }) })
  await expect(pairs).toHaveText([/Conflict.*neither told/])
  await expect(side).toContainText('clashing')
  await workbench.shot('overlaps-conflict')

  theirs.write({ 'src/a.txt': rows({ 18: 'renamed' }) })
  await expect(pairs).toHaveText([/Same file/])
  theirs.write({ 'src/a.txt': rows() })
  await expect(page.getByText('That overlap has gone.')).toBeVisible()

  await ada.call('task_end')
  await workbench.show('agents')
  await page.getByText('By worktree').click()
  await expect(workbench.rows('Worktrees')).toHaveText([/^bo.*\d+ ?[kK]i?B/, /^ada.*edits are saved/])
  await workbench.shot('agents-worktrees')
  await page.getByRole('button', { name: 'Restore' }).click()
  await expect(page.getByText('The edits are back in a worktree', { exact: true })).toBeVisible()
})
