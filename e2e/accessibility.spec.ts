import { AxeBuilder } from '@axe-core/playwright'
import type { Page } from '@playwright/test'
import { expect, rows, test } from './fixtures'
import { launchApp } from './fixtures/desktop'
import { setTheme, THEMES } from './fixtures/workbench'

async function check(page: Page, place: string) {
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0)
  for (const theme of THEMES) {
    await setTheme(page, theme)
    // The other mode needs a second page, which Electron does not give.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze()
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`)
    expect.soft(serious, `${place}, ${theme}`).toEqual([])
  }
}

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
    await check(page, view)
    await workbench.shot(`view-${view}`)
    const row = page.getByRole('main').getByRole('grid').first().getByRole('row').last()
    if (!(await row.isVisible())) continue
    await row.click({ position: { x: 4, y: 4 } })
    await check(page, `${view}, with details`)
    await workbench.shot(`view-${view}-details`)
  }
  await workbench.show('calls')
  for (const keys of ['ControlOrMeta+k', '?', 'Shift+C']) {
    await page.keyboard.press(keys)
    await expect(page.getByRole('dialog')).toBeVisible()
    await check(page, `the dialog of ${keys}`)
    await page.keyboard.press('Escape')
    await expect(page.getByRole('dialog')).toBeHidden()
  }
})

test('axe finds nothing serious on the first-run screen', async ({ box }) => {
  const page = await (await launchApp(box)).firstWindow()
  await expect(page.getByRole('button', { name: 'Open a folder…' })).toBeVisible()
  await check(page, 'first run')
})
