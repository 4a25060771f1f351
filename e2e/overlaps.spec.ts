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
