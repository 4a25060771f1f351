import { setTimeout as pause } from 'node:timers/promises'
import { _electron } from '@playwright/test'
import { findElectron } from '../../resources/setup/find.mjs'
import { root as project } from '../../resources/setup/run.mjs'
import { rate, report, rounded, spread } from './figures.mjs'
import { Operator } from './operator.mjs'
import { electronArguments, Rig, sourceFile } from './rig.mjs'

const JOURNALLED_CALLS = 100_000
const CALLS_PER_SECOND = 500
const TERMINALS = 20
// 50 coloured lines a second each, which is a test run in full flow.
const CHATTER = 'let n = 0; setInterval(() => console.log(`\\x1b[32mok\\x1b[0m ${n++} ${"x".repeat(70)}`), 20)'
const SETTINGS = `launchers:\n  busy: { command: ${JSON.stringify([process.execPath, '-e', CHATTER, '{prompt}'])} }\n`
const AWAITS_SIGNAL =
  'process.on("SIGTERM", () => { console.log("at", Date.now()); process.exit() }); console.log("up"); setTimeout(() => {}, 6e4)'

/** Milliseconds from the click on Cancel to the program's SIGTERM. */
async function cancelDelay(page, client) {
  const answer = client.call('meta_exec', { command: [process.execPath, '-e', AWAITS_SIGNAL] })
  const filter = page.getByRole('combobox', { name: 'Filter' })
  await filter.fill('status:live tool:meta_exec')
  await page.keyboard.press('Enter')
  const rows = page.getByRole('grid', { name: 'Calls', exact: true }).getByRole('row')
  await rows
    .filter({ has: page.getByRole('button', { name: 'Cancel' }) })
    .getByText('meta_exec')
    .click()
  await page.locator('.ansi-output', { hasText: /^up\s*$/ }).waitFor()
  const clickedAt = await rows
    .getByRole('button', { name: 'Cancel' })
    .evaluate((button) => (button.click(), Date.now()))
  await answer
  const printed = await page.locator('.ansi-output', { hasText: /at \d+/ }).innerText()
  await filter.fill('')
  await page.keyboard.press('Enter')
  return Number(/at (\d+)/.exec(printed)[1]) - clickedAt
}

export function window({ minutes }) {
  return Rig.during(async (rig) => {
    const dir = rig.repo('served', 208, { 'swarmdeck.yaml': SETTINGS })
    const app = await _electron.launch({
      executablePath: findElectron(project),
      args: electronArguments(dir),
      env: rig.env,
    })
    const host = await rig.attach(dir)
    rig.atEnd(() => Promise.all([host.cli('stop'), app.waitForEvent('close')]))
    await host.cli('trust')
    const [canceller, ...clients] = await host.agents(51)
    let calls = 0
    const read = (client, index) => client.call('read_file', { path: sourceFile(index) }).then(() => calls++)
    while (calls < JOURNALLED_CALLS) await rate(clients, 1, read)
    const requests = Array.from({ length: TERMINALS }, (_, n) => ({ launcher: 'busy', task: `Print ${n}` }))
    const operator = await new Operator().connect((await host.cli('link')).ui_url)
    await operator.request('launches.limit', { at_once: TERMINALS })
    await operator.request('launches.add', { requests })
    operator.close()

    const page = await app.firstWindow()
    const tools = await page.context().newCDPSession(page)
    const began = performance.now()
    const periodMs = (1000 * clients.length) / CALLS_PER_SECOND
    const sent = clients.map((_, index) => index / clients.length)
    const load = rate(clients, minutes * 60, async (client, index) => {
      await pause(Math.max(0, began + sent[index]++ * periodMs - performance.now()))
      await read(client, index)
    })
    await page.evaluate(() => {
      globalThis.longTasks = []
      new PerformanceObserver((list) => globalThis.longTasks.push(...list.getEntries())).observe({ type: 'longtask' })
    })
    const [cancels, tasks, heaps, totals] = [[], [], [], []]
    for (let minute = 1; minute <= minutes; minute++) {
      await page.locator('nav [data-view="tasks"]').click()
      await page.getByRole('grid', { name: 'Tasks' }).getByText('Print 0').click()
      await pause(20_000)
      await page.locator('nav [data-view="calls"]').click()
      cancels.push(await cancelDelay(page, canceller))
      await pause(Math.max(0, began + minute * 60_000 - performance.now()))
      tasks.push(...(await page.evaluate(() => globalThis.longTasks.map(({ duration }) => duration))))
      await tools.send('HeapProfiler.collectGarbage')
      heaps.push((await tools.send('Runtime.getHeapUsage')).usedSize / 2 ** 20)
      const metrics = await app.evaluate((electron) => electron.app.getAppMetrics())
      totals.push(metrics.reduce((sum, { memory }) => sum + memory.workingSetSize, 0) / 1024)
      // The collection that was asked for is no task of the window's own.
      await page.evaluate(() => (globalThis.longTasks.length = 0))
    }
    report(`The window for ${minutes} minutes, with ${JOURNALLED_CALLS} calls before and ${TERMINALS} busy terminals`, {
      calls: `${rounded(await load)}/s`,
      tasks: `${tasks.length} over 50 ms, ${tasks.filter((ms) => ms > 100).length} over 100 ms, the longest ${Math.max(0, ...tasks)} ms`,
      'Cancel to signal': spread(cancels, ' ms'),
      "the page's heap, each minute": `${heaps.map(rounded).join(', ')} MB`,
      'all processes, each minute': `${totals.map(rounded).join(', ')} MB`,
    })
  })
}
