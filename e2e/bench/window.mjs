import { setTimeout as pause } from 'node:timers/promises'
import { _electron } from '@playwright/test'
import { findElectron } from '../../resources/setup/find.mjs'
import { root as project } from '../../resources/setup/run.mjs'
import { rate, report, rounded, spread } from './figures.mjs'
import { timeTasks } from './long-tasks.mjs'
import { Operator } from './operator.mjs'
import { electronArguments, Rig, sourceFile } from './rig.mjs'
import { randomFrom, taskWords } from './tasks.mjs'
import { tourOf } from './window-tour.mjs'

const JOURNALLED_CALLS = 100_000
const CALLS_PER_SECOND = 500
const TERMINALS = 20
const TASKS = 5000
const TASKS_PER_ADD = 1000
const WATCH_MS = 20_000
// 50 coloured lines a second each, which is a test run in full flow.
const CHATTER = 'let n = 0; setInterval(() => console.log(`\\x1b[32mok\\x1b[0m ${n++} ${"x".repeat(70)}`), 20)'
const SETTINGS = `launchers:\n  busy: { command: ${JSON.stringify([process.execPath, '-e', CHATTER, '{prompt}'])} }\n`

/** The first tasks take every place, and the others stay queued. Resolves to those. */
async function addTasks(operator) {
  const random = randomFrom(1)
  const tasks = Array.from({ length: TASKS }, (_, n) => ({
    launcher: 'busy',
    task: n < TERMINALS ? `Print ${n}` : taskWords(random),
  }))
  await operator.request('launches.limit', { at_once: TERMINALS })
  const added = []
  for (let at = 0; at < TASKS; at += TASKS_PER_ADD)
    added.push(...(await operator.request('tasks.add', { tasks: tasks.slice(at, at + TASKS_PER_ADD) })))
  while ((await operator.request('tasks.list', { statuses: ['working'] })).length < TERMINALS) await pause(200)
  return added.slice(TERMINALS).map(({ task }) => task)
}

function longTaskFigures(tasks) {
  const over = (limit) => tasks.filter(({ ms }) => ms > limit).length
  const longest = new Map()
  for (const { step, ms } of tasks) longest.set(step, Math.max(ms, longest.get(step) ?? 0))
  return {
    'long tasks': `${over(50)} over 50 ms, ${over(100)} over 100 ms, the longest ${Math.max(...longest.values())} ms`,
    'the longest of each step': [...longest].map(([step, ms]) => `${step} ${ms} ms`).join(', '),
  }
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
    const operator = await new Operator().connect((await host.cli('link')).ui_url)
    rig.atEnd(() => operator.close())
    const queued = await addTasks(operator)

    const page = await app.firstWindow()
    const tools = await page.context().newCDPSession(page)
    const began = performance.now()
    const periodMs = (1000 * clients.length) / CALLS_PER_SECOND
    const sent = clients.map((_, index) => index / clients.length)
    const load = rate(clients, minutes * 60, async (client, index) => {
      await pause(Math.max(0, began + sent[index]++ * periodMs - performance.now()))
      await read(client, index)
    })
    // One task changes each second, as some do all the time while twenty agents work.
    const changes = rate([operator], minutes * 60, async () => {
      await operator.request('tasks.cancel', { tasks: [queued.pop()] })
      await pause(1000)
    })
    const [cancels, tasks, heaps, totals] = [[], [], [], []]
    const tour = tourOf(page, { client: canceller, tasks: TASKS, cancels, watchMs: WATCH_MS })
    for (let minute = 1; minute <= minutes; minute++) {
      const rest = () => pause(Math.max(0, began + minute * 60_000 - performance.now()))
      tasks.push(...(await timeTasks(page, tools, { ...tour, 'follow the calls': rest })))
      await tools.send('HeapProfiler.collectGarbage')
      heaps.push((await tools.send('Runtime.getHeapUsage')).usedSize / 2 ** 20)
      const metrics = await app.evaluate((electron) => electron.app.getAppMetrics())
      totals.push(metrics.reduce((sum, { memory }) => sum + memory.workingSetSize, 0) / 1024)
    }
    await changes
    const workload = `${JOURNALLED_CALLS} calls before, ${TASKS} tasks and ${TERMINALS} busy terminals`
    report(`The window for ${minutes} minutes, with ${workload}`, {
      calls: `${rounded(await load)}/s`,
      ...longTaskFigures(tasks),
      'Cancel to signal': spread(cancels, ' ms'),
      "the page's heap, each minute": `${heaps.map(rounded).join(', ')} MB`,
      'all processes, each minute': `${totals.map(rounded).join(', ')} MB`,
    })
  })
}
