import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { root as project } from '../resources/setup/run.mjs'
import { expect, test } from './fixtures'
import { checkAccessibility } from './fixtures/axe'
import { type Box, endProcess } from './fixtures/box'
import { DEES_STOP, demoBar, openDemo, stepTo } from './fixtures/demo'
import { shoot } from './fixtures/workbench'

function demoFolders(box: Box) {
  return fs.readdirSync(box.root).filter((name) => name.startsWith('swarmdeck-demo-'))
}

test('the demo plays, waits for Force land, and can be replayed, scrubbed and restarted', async ({ box }) => {
  test.setTimeout(400_000)
  const { page } = await openDemo(box)
  const errors: Error[] = []
  page.on('pageerror', (error) => errors.push(error))
  const bar = demoBar(page)
  const press = (name: string) => bar.getByRole('button', { name }).click()
  await stepTo(page, DEES_STOP - 1)
  await press('Speed: 1×')
  await press('Speed: 2×')
  await press('Play the demo')
  await expect(bar).toContainText('Your turn', { timeout: 60_000 })
  await expect(page.getByText('dee was stopped: eli has the same task, BILL-42').last()).toBeVisible()
  await shoot(page, 'demo-stop')
  await checkAccessibility(page, 'the demo at its cue')
  await page.getByRole('button', { name: 'Force land', exact: true }).click()
  const force = page.getByRole('dialog')
  await force.getByRole('textbox').fill('By hand')
  await force.getByRole('button', { name: 'Force land' }).click()
  await expect(bar).toContainText(/Every claim held|cannot go on/, { timeout: 240_000 })
  await expect(bar).toContainText('Every claim held')

  const moment = page.getByRole('slider', { name: 'Moment' })
  const atTheEnd = await page.getByRole('main').innerText()
  await moment.fill((await moment.getAttribute('min'))!)
  await expect(page.getByRole('main')).not.toHaveText(atTheEnd, { useInnerText: true })

  await page.locator('nav [data-view="calls"]').click()
  const calls = page.getByRole('grid', { name: 'Calls', exact: true })
  const filter = page.getByRole('combobox', { name: /filter/i })
  await filter.fill('tool:changesets.force ')
  await expect(calls).toContainText('By hand')
  await filter.fill('agent:fay tool:task_start ')
  await calls.getByText('Make signatures shorter').click()
  await expect(page.getByRole('region', { name: 'Call details' })).toContainText(
    /main is red\. Suspected: bo.*shop\/security.*by bo \(demo-script\).*cy is also working on.*ada .* a related file/,
  )
  await checkAccessibility(page, 'a context pack')
  await filter.fill('tool:who ')
  await calls.getByText('src/auth').click()
  await page.getByRole('button', { name: 'Replay…' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Replay', exact: true }).click()
  await expect(calls.getByText('src/auth')).toHaveCount(2)
  await page.keyboard.press('Escape')

  await press('Restart the demo')
  await expect(bar).toContainText('Press Play', { timeout: 60_000 })
  await stepTo(page, 2)
  await expect(bar).toContainText('Checked: Asking who is in src/auth')
  await expect(calls.getByText('who', { exact: true })).toHaveCount(1)
  await expect(calls).not.toContainText('demo.step')
  await expect(page.getByRole('region', { name: 'Call details' })).toContainText('cy Expire sign-ins')
  expect(errors).toEqual([])
})

test('the command opens the demo in a window, where it plays until Ctrl+C', async ({ box }) => {
  const env = { ...process.env, TMPDIR: box.root }
  const child = spawn(process.execPath, [path.join(project, 'out/main/cli.js'), 'demo', '--json'], { env })
  box.atEnd(() => endProcess(child))
  for await (const line of createInterface(child.stderr)) if (line.includes('the window is open')) break
  const shop = path.join(box.root, demoFolders(box)[0]!, 'shop')
  // The story waits for its first spectator, so these show that the window has reached the host.
  await expect.poll(() => box.cli(shop, 'agent', 'list'), { timeout: 60_000 }).toHaveLength(20)

  const printed = once(createInterface(child.stdout), 'line')
  await endProcess(child, 'SIGINT')
  expect([child.exitCode, JSON.parse((await printed)[0]).workspace]).toEqual([0, shop])
})

test('with no display the demo is served, and a restart takes the page along @browser', async ({ box, page }) => {
  const env = { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '', TMPDIR: box.root }
  const child = spawn(process.execPath, [path.join(project, 'out/main/cli.js'), 'demo', '--json'], { env })
  box.atEnd(() => endProcess(child))
  for await (const line of createInterface(child.stderr)) {
    if (!line.includes('http://')) continue
    await page.goto(line.trim())
    break
  }
  const bar = demoBar(page)
  await expect(bar).toContainText('Checked:', { timeout: 100_000 })
  await bar.getByRole('button', { name: 'Restart the demo' }).click()
  await expect(bar).toContainText('Press Play', { timeout: 60_000 })
  await stepTo(page, 1)

  const printed = once(createInterface(child.stdout), 'line')
  await endProcess(child)
  const { workspace } = JSON.parse((await printed)[0])
  expect([child.exitCode, demoFolders(box)]).toEqual([0, [path.basename(path.dirname(workspace))]])
})
