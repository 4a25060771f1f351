import { expect, rows, test } from './fixtures'

const BODY = `Round **once**, on the total, with \`roundTotal\`. See [the ruling](https://example.invalid/tax).

## Why

- Rounding each line drifts by up to a cent a line.
- The ledger does the same.

| Amount | Result |
| --- | --- |
| 2.345 | 2.34 |

<img src="x" onerror="throw new Error('ran')"> ![chart](https://example.invalid/chart.png)`

test('notes are searched, read and promoted, and their words stay inert', async ({ workbench, repo }) => {
  const { page, operator } = workbench
  await workbench.show('knowledge')
  await expect(page.getByText('No project holds notes yet')).toBeVisible()
  repo.commit({ 'swarmdeck.yaml': 'knowledge: "."\n' })
  await operator.request('settings.trust', {})
  await expect(page.getByText('No notes yet')).toBeVisible()

  const ada = await workbench.agent('ada')
  const { id } = await ada.call('knowledge_ingest', {
    title: 'How totals are rounded',
    body: BODY,
    paths: ['src/a.txt'],
  })
  await ada.call('knowledge_ingest', { title: 'The logger is not thread safe', body: 'Take the lock first.' })
  await expect(workbench.rows('Notes')).toHaveCount(2)
  await page.getByLabel('Search notes').fill('ledger')
  await expect(workbench.rows('Notes')).toHaveCount(1)
  await workbench.rows('Notes').click()
  await page.getByLabel('Search notes').fill('')

  const details = page.getByRole('region', { name: 'Note details' })
  await expect(details.getByRole('cell', { name: '2.345' })).toBeVisible()
  await expect(details.locator('article').locator('a, img')).toHaveCount(0)
  repo.commit({ 'src/a.txt': rows({ 1: 'changed by hand' }) })
  await expect(details).toContainText('src/a.txt has changed since it was written')
  await workbench.shot('notes')
  await details.getByRole('button', { name: 'Promote' }).dblclick()
  await expect(details.getByText('Promoted')).toBeVisible()
  expect(repo.show(`notes/${id}.md`)).toContain('promoted: true')
  expect((await operator.request('calls.list', { filter: 'tool:notes.promote' })).matching).toBe(1)
})
