import fs from 'node:fs'
import path from 'node:path'
import { gunzipSync } from 'node:zlib'
import type { Page } from '@playwright/test'
import { expect, rows, test } from './fixtures'
import { launchApp } from './fixtures/desktop'
import type { Workbench } from './fixtures/workbench'

const STOP = 'dee was stopped: eli has the same task, BILL-42'

async function stopDee(workbench: Workbench) {
  const [dee, eli] = await workbench.agents('dee', 'eli')
  await dee.start('Round the invoice totals', { task_key: 'BILL-42' })
  await eli.start(`Fix the rounding\nMy token is ${eli.token}`, { task_key: 'BILL-42' })
  const { changeset } = await dee.land({ 'src/a.txt': rows({ 3: 'rounded' }) })
  return { dee, eli, changeset }
}

async function openRun(page: Page, button: string, file: string) {
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: button }).click(),
  ])
  await chooser.setFiles(file)
}

test('scrubbing shows the state at any moment, and holds still while the swarm goes on', async ({ workbench }) => {
  const { page } = workbench
  const { dee, eli, changeset } = await stopDee(workbench)
  await dee.call('commit_and_land', { changeset, force: true })
  await workbench.show('timeline')
  const state = page.getByRole('region', { name: 'The state at this moment' })
  const held = state.getByRole('list', { name: 'Held changesets' })
  const totals = state.getByRole('definition')
  await expect(workbench.rows('Lanes')).toContainText(['dee', 'eli'])
  await expect(totals).toHaveText(['1', '0', '1', '1'])

  const { events } = await workbench.operator.request('events.list', {})
  const stop = events.find(({ kind }) => kind === 'changeset.stopped')!
  await page.getByRole('slider', { name: 'Moment' }).fill(String(stop.at))
  await expect(held).toContainText(STOP)
  await expect(totals).toHaveText(['2', '1', '0', '1'])
  await workbench.shot('timeline-scrubbed')

  const count = page.getByText(/^\d+ events$/)
  const before = await count.innerText()
  await eli.call('task_end')
  await expect(count).not.toHaveText(before)
  await expect(totals).toHaveText(['2', '1', '0', '1'])

  await workbench.show('calls')
  await page.goBack()
  await expect(totals).toHaveText(['2', '1', '0', '1'])

  await page.keyboard.press('l')
  const mark = (await page.locator('.lane path[data-tone=warn]').boundingBox())!
  await page.mouse.click(mark.x + mark.width / 2 - 2, mark.y + mark.height / 2)
  await expect(state.getByRole('list', { name: 'Latest events' })).toContainText(STOP)
  await expect(state).toContainText(/At \d/)

  const lane = (await page.locator('.lane').first().boundingBox())!
  await page.mouse.move(lane.x + lane.width / 2, lane.y + 5)
  await page.mouse.down()
  await page.mouse.move(lane.x - 20, lane.y + 5)
  await page.mouse.up()
  await expect(totals).toHaveText(['0', '0', '0', '0'])
  await page.keyboard.press('ArrowRight')
  await expect(state.getByRole('list', { name: 'Latest events' })).toContainText('was added')
  await page.keyboard.press('l')
  await expect(totals).toHaveText(['0', '0', '1', '1'])
})

test('a run is exported with no token, and opened read-only where there is no workspace', async ({
  workbench,
  box,
}) => {
  const { dee, eli } = await stopDee(workbench)
  const file = path.join(box.root, 'shop.swarmdeck-run')
  const saving = await workbench.app!.evaluateHandle(({ BrowserWindow }, to) => {
    const { session } = BrowserWindow.getAllWindows()[0].webContents
    const done = new Promise((resolve) =>
      session.once('will-download', (_, item) => {
        item.setSavePath(to)
        item.once('done', (_, state) => resolve(state))
      }),
    )
    return { done }
  }, file)
  await workbench.show('timeline')
  await workbench.page.getByRole('button', { name: 'Export' }).click()
  expect(await saving.evaluate(({ done }) => done)).toBe('completed')
  const json = gunzipSync(fs.readFileSync(file)).toString()
  expect(json).toContain('My token is [token]')
  for (const { token } of [dee, eli]) expect(json).not.toContain(token)

  const page = await (
    await launchApp(box, undefined, { SWARMDECK_HOME: path.join(box.root, 'elsewhere') })
  ).firstWindow()
  await openRun(page, 'Open an exported run…', file)
  await expect(page.getByText('This is an exported run, and read-only.')).toBeVisible()
  await page.getByRole('list', { name: 'Held changesets' }).getByRole('button', { name: STOP }).click()
  const details = page.getByRole('region', { name: 'Changeset details' })
  await expect(details.locator('.diff-code[data-kind=added]')).toHaveText('rounded')
  await expect(details.getByRole('button', { name: 'Force land' })).toBeDisabled()
  await details.getByRole('button', { name: 'the call' }).click()
  await expect(page.getByRole('region', { name: 'Call details' })).toContainText('"path": "src/a.txt"')
  await page.locator('nav [data-view="overview"]').click()
  await expect(page.getByRole('grid', { name: 'Needs you' })).toContainText(STOP)
  await page.locator('nav [data-view="tasks"]').click()
  await page.getByRole('grid', { name: 'Tasks' }).getByText(STOP).click()
  await expect(page.locator('.diff-code[data-kind=added]')).toHaveText('rounded')
  await page.locator('nav [data-view="repositories"]').click()
  await expect(page.getByText('does not hold the state of the repositories')).toBeVisible()
  await page.getByRole('button', { name: 'Close the run' }).click()
  await expect(page.getByRole('button', { name: 'Open a folder…' })).toBeVisible()
})

test('a damaged run is refused with the reason, and a whole one opens @browser', async ({ workbench, box }) => {
  const { page } = workbench
  await stopDee(workbench)
  const { file } = await box.cli(workbench.root, 'export', path.join(box.root, 'shop.swarmdeck-run'))
  await expect(box.cli(workbench.root, 'export', file)).rejects.toMatchObject({ code: 1 })
  const cut = path.join(box.root, 'cut.swarmdeck-run')
  fs.writeFileSync(cut, fs.readFileSync(file).subarray(0, -20))
  await workbench.agent('fay')
  await workbench.show('timeline')
  const fay = workbench.rows('Lanes').filter({ hasText: 'fay' })

  await openRun(page, 'Open a run', cut)
  await expect(page.getByText('This run is damaged: it was cut short').first()).toBeVisible()
  await expect(fay).toBeVisible()
  await openRun(page, 'Open a run', file)
  await expect(page.getByText('This is an exported run, and read-only.')).toBeVisible()
  await expect(workbench.rows('Lanes')).toContainText(['dee', 'eli'])
  await expect(fay).toBeHidden()
  await workbench.shot('timeline-run')
  await page.getByRole('button', { name: 'Close the run' }).click()
  await expect(fay).toBeVisible()
})
