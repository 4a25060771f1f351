import { expect, rows, test } from './fixtures'
import { checkAccessibility } from './fixtures/axe'
import { launchApp } from './fixtures/desktop'

test('axe finds nothing serious in any view, in either theme', async ({ workbench }) => {
  test.slow()
  const { page } = workbench
  const [dee, eli, cy] = await workbench.agents('dee', 'eli', 'cy')
  await dee.start('Round the invoice totals', { task_key: 'BILL-42', paths: ['src/a.txt'] })
  await eli.start('Fix the rounding', { task_key: 'BILL-42', paths: ['src/a.txt'] })
  await dee.land({ 'src/a.txt': rows({ 3: 'rounded' }) })
  await cy.land({ 'docs/c.txt': rows({ 1: 'Prices' }) })
  await cy.try('read_file', { path: 'missing.txt' })
  void cy.try('meta_exec', { command: ['sleep', '600'] }).catch(() => {})

  const views = await page.locator('nav [data-view]').evaluateAll((items) => items.map((item) => item.dataset.view!))
  for (const view of views) {
    await workbench.show(view)
    await checkAccessibility(page, view)
    await workbench.shot(`view-${view}`)
    const row = page.getByRole('main').getByRole('grid').first().getByRole('row').last()
    if (!(await row.isVisible())) continue
    await row.click({ position: { x: 4, y: 4 } })
    await checkAccessibility(page, `${view}, with details`)
    await workbench.shot(`view-${view}-details`)
  }
  await workbench.show('calls')
  for (const keys of ['ControlOrMeta+k', '?', 'Shift+C']) {
    await page.keyboard.press(keys)
    await expect(page.getByRole('dialog')).toBeVisible()
    await checkAccessibility(page, `the dialog of ${keys}`)
    await page.keyboard.press('Escape')
    await expect(page.getByRole('dialog')).toBeHidden()
  }
})

test('axe finds nothing serious on the first-run screen', async ({ box }) => {
  const page = await (await launchApp(box)).firstWindow()
  await expect(page.getByRole('button', { name: 'Open a folder…' })).toBeVisible()
  await checkAccessibility(page, 'first run')
})
