import path from 'node:path'
import { root as project } from '../resources/setup/run.mjs'
import { expect, test } from './fixtures'
import { DEES_STOP, demoBar, openDemo, stepTo } from './fixtures/demo'
import { setTheme } from './fixtures/workbench'

test("the README's picture: dee's stop", async ({ box }, info) => {
  const { page } = await openDemo(box)
  await page.setViewportSize({ width: 1280, height: 720 })
  await setTheme(page, 'light')
  await stepTo(page, DEES_STOP)
  await expect(demoBar(page)).toContainText('Your turn')
  await page.locator('nav [data-view="overview"]').click()
  await expect(page.getByRole('button', { name: 'Force land', exact: true })).toBeVisible()
  await expect(page.getByRole('group', { name: 'Stops' })).toHaveText('Stops1')
  await expect(page.getByText('Correct the price of the mug')).toBeVisible()
  await page.mouse.move(0, 0)
  await expect(page.getByRole('tooltip')).toBeHidden()
  const forReadme = process.env.npm_lifecycle_event === 'screenshot'
  await page.screenshot({ path: forReadme ? path.join(project, 'docs/images/demo.png') : info.outputPath('demo.png') })
})
