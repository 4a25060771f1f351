import { writeFiles } from '../src-main/testing/repo'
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

test('the holder of a claim counts as told, though it hears of a lower level', async ({ workbench }) => {
  const [bo, cy] = await workbench.agents('bo', 'cy')
  await bo.start('Shorten the tokens', { claims: ['src/a.txt'] })
  await cy.start('Log each refresh', { paths: ['src/a.txt'] })
  await bo.call('who')
  await workbench.show('overlaps')
  await expect(workbench.rows('Overlaps')).toHaveText([/Claimed.*both told/])
  await workbench.rows('Overlaps').click()
  await expect(workbench.page.getByText('cy is working on src/a.txt, which bo has claimed')).toBeVisible()
})

test('edits to the same lines in two worktrees show as a conflict, with no tool call, until one gives way', async ({
  workbench,
}) => {
  const { page } = workbench
  const [bo, cy] = await workbench.agents('bo', 'cy')
  const { worktree: bos } = await bo.start('Shorten the tokens', { worktree: true })
  const { worktree: cys } = await cy.start('Log each refresh', { worktree: true })
  await workbench.show('overlaps')
  writeFiles(bos, { 'src/a.txt': rows({ 3: 'shorter' }) })
  writeFiles(cys, { 'src/a.txt': rows({ 3: 'logged' }) })
  const pairs = workbench.rows('Overlaps')
  await expect(pairs).toHaveText([/Conflict.*neither told/])
  await pairs.click()
  const cysSide = page.getByRole('region', { name: 'cy’s side' })
  await expect(page.getByRole('region', { name: 'bo’s side' })).toContainText('shorter')
  await expect(cysSide).toContainText('logged')
  await expect(page.getByRole('list', { name: 'Where they meet' })).toContainText(/Conflict.*src\/a.txt.*cy: line 3/)
  await workbench.shot('overlaps-conflict')

  writeFiles(cys, { 'src/a.txt': rows({ 3: 'logged twice' }) })
  await expect(cysSide).toContainText('logged twice')
  writeFiles(cys, { 'src/a.txt': rows({ 15: 'logged' }) })
  await expect(pairs).toHaveText([/Same file/])
})

test('each shared file has its own level, with the function or the name that it is about', async ({
  workbench,
  repo,
}) => {
  const { page } = workbench
  const cart = (first: string, last: string) =>
    `export class Cart {\n  total() {\n    const sum = ${first}\n\n\n\n    return ${last}\n  }\n}\n`
  repo.commit({ 'src/cart.ts': cart('0', 'sum'), 'src/price.ts': 'export const parsePrice = 1\n' })
  const [bo, cy] = await workbench.agents('bo', 'cy')
  writeFiles((await bo.start('Shorten the tokens', { worktree: true })).worktree, {
    'src/a.txt': rows({ 3: 'shorter' }),
    'src/cart.ts': cart('1', 'sum'),
    'src/price.ts': 'export const readPrice = 1\n',
  })
  writeFiles((await cy.start('Log each refresh', { worktree: true })).worktree, {
    'src/a.txt': rows({ 3: 'logged' }),
    'src/cart.ts': cart('0', '-sum'),
    'src/log.ts': "import { parsePrice } from './price'\n",
  })
  await workbench.show('overlaps')
  await workbench.rows('Overlaps').click()
  await expect(page.getByRole('list', { name: 'Where they meet' }).getByRole('listitem')).toHaveText([
    /Conflict.*src\/a.txt/,
    /Breaks.*parsePrice/,
    /Same file.*src\/cart.ts.*in Cart.total/,
  ])
  await expect(workbench.rows('Who is where').filter({ hasText: 'cart.ts' })).toContainText('Same file')
  await workbench.shot('overlaps-files')

  await page.getByRole('button', { name: 'Message cy' }).click()
  await page.getByRole('dialog').getByRole('textbox').fill('Wait for bo')
  await page.getByRole('dialog').getByRole('button', { name: 'Send' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect((await cy.call('who')).text).toContain('Wait for bo')
  expect((await bo.call('who')).text).not.toContain('Wait for bo')
})
