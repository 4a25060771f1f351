import { expect, rows, test } from './fixtures'

test('unsent comments outlast a new version, an earlier approval, Discard and Force land', async ({ open, repo }) => {
  repo.commit({ 'swarmdeck.yaml': 'review: { refs: [main], unowned: pass }\n', 'src/OWNERS': 'cy\n' })
  const workbench = await open(repo.dir)
  const { page, operator } = workbench
  await operator.request('settings.trust', {})
  const [bo, cy] = await workbench.agents('bo', 'cy')
  const details = page.getByRole('region', { name: 'Changeset details' })
  const dialog = page.getByRole('dialog')
  const show = (changeset: string) => page.evaluate((id) => location.assign(`#/changesets/changeset/${id}`), changeset)
  const comment = async (text: string) => {
    await details.getByRole('button', { name: 'Comment on line 3' }).click()
    await page.keyboard.type(text)
  }
  const heard = () => expect.poll(async () => (await bo.call('who')).text)

  await bo.start('Round each total')
  await show((await bo.land({ 'src/a.txt': rows({ 3: 'rounded' }) })).changeset)
  await comment('Say to how many places')
  const { changeset } = await bo.land({ 'src/a.txt': rows({ 3: 'rounded', 9: 'taxed' }) })
  await show(changeset)
  await details.getByRole('button', { name: 'Approve' }).click()
  await dialog.getByLabel('Comment for bo').fill('Otherwise good')
  await page.reload()
  await details.getByRole('button', { name: 'Approve' }).click()
  await expect(dialog.getByLabel('Comment for bo')).toHaveValue('Otherwise good')
  expect((await cy.call('review', { changeset, verdict: 'approve' })).status).toBe('landed')
  await dialog.getByRole('button', { name: 'Approve' }).click()
  await heard().toMatch(/Otherwise good[^]*src\/a.txt:3: Say to how many places/)

  await show((await bo.land({ 'src/b.txt': rows({ 3: 'doubled' }) })).changeset)
  await expect(details).toContainText('doubled')
  await comment('Nobody asked for this')
  await details.getByRole('button', { name: 'Discard' }).click()
  await workbench.shot('discard-with-comments')
  await dialog.getByRole('button', { name: 'Discard' }).click()
  await heard().toContain('src/b.txt:3: Nobody asked for this')

  await bo.start('Explain the totals')
  await cy.start('Rewrite the handbook', { claims: ['docs/c.txt'] })
  await show((await bo.land({ 'docs/c.txt': rows({ 3: 'explained' }) })).changeset)
  await expect(details).toContainText('explained')
  await comment('Tell cy next time')
  await details.getByRole('button', { name: 'Force land' }).click()
  await dialog.getByRole('button', { name: 'Force land' }).click()
  await heard().toContain('docs/c.txt:3: Tell cy next time')
  await expect(details.locator('.diff-below')).toContainText('You: Tell cy next time')
})
