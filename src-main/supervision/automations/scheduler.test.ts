import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { AutomationFields } from '@shared/automations'
import { Pause } from '../../base/calls/pause'
import type { Ending, Order } from '../launching/launch'
import { Store } from '../../base/store/database'
import { EventLog } from '../../base/store/event-log'
import { sandbox, writeFiles } from '../../testing/sandbox'
import { Settings } from '../../base/workspace/settings'
import { Automations } from './automations'
import { Runs } from './runs'
import { Scheduler } from './scheduler'

const OPERATOR = { actor: 'operator' }
const HOURLY = { interval: 1, intervalUnit: 'hourly' } as const
const minutes = (count: number) => vi.advanceTimersByTimeAsync(count * 60_000 + 5)

/** A scheduler on a fake clock, whose runs go on until the test ends them. */
function world() {
  const { root } = sandbox()
  vi.useFakeTimers({ now: Date.parse('2027-01-01T00:00Z') })
  const store = new Store(path.join(root, 'state.db'))
  onTestFinished(() => {
    vi.useRealTimers()
    store.close()
  })
  const events = new EventLog(store)
  const settings = new Settings(root, store, events)
  const enable = (on: boolean) => {
    writeFiles(root, { 'swarmdeck.yaml': `automations: ${on}` })
    settings.trust(OPERATOR)
  }
  enable(true)
  const pause = new Pause(store, events)
  const runs = new Runs(store)
  const launched: { order: Order; end(outcome: Ending['outcome']): Promise<unknown> }[] = []
  const launch = (_: string, order: Order, signal: AbortSignal) =>
    new Promise<Ending>((resolve) => {
      signal.addEventListener('abort', () => resolve({ outcome: 'stopped', evidence: signal.reason, output: '' }))
      launched.push({ order, end: (outcome) => (resolve({ outcome, evidence: '', output: 'said' }), minutes(0)) })
    })
  const launches = { run: launch, canRunOn: () => false, isOverBudget: () => false, giveUp: async () => {} }
  const boot = (now = Date.now()) => {
    vi.clearAllTimers()
    vi.setSystemTime(now)
    const automations = new Automations({ store, events, settings })
    const scheduler = new Scheduler({ automations, runs, pause, launches, log: console })
    void scheduler.recover()
    scheduler.open()
    return { automations, scheduler }
  }
  const { automations, scheduler } = boot()
  const create = (fields: Partial<AutomationFields>) =>
    automations.create({ prompt: 'Tidy', launcher: 'claude', ...fields }, OPERATOR).id
  const hourlyRuns = async (...outcomes: Ending['outcome'][]) => {
    for (const outcome of outcomes) {
      await minutes(60)
      await launched.at(-1)!.end(outcome)
    }
  }
  return { automations, scheduler, runs, pause, launched, create, enable, boot, hourlyRuns }
}

test('it runs at its times, as its own agent and under its task key', async () => {
  const { create, launched, runs } = world()
  const id = create({ ...HOURLY, targetTaskId: 'BILL-42' })
  await minutes(59)
  expect(launched).toEqual([])
  await minutes(1)
  expect(launched).toMatchObject([{ order: { agent: id, task: 'Tidy', task_key: 'BILL-42' } }])
  await launched[0]!.end('succeeded')
  expect(runs.output(runs.of(id)[0]!.run)).toBe('said')
})

test('after sleep it fires once, and then keeps its times', async () => {
  const { create, launched, automations } = world()
  const id = create(HOURLY)
  await minutes(1)
  vi.setSystemTime(Date.parse('2027-01-03T05:20Z'))
  await minutes(1)
  await launched[0]!.end('succeeded')
  await minutes(10)
  expect(launched).toHaveLength(1)
  expect(automations.get(id).nextRunAt).toBe(Date.parse('2027-01-03T06:00Z'))
})

test('after a crash the open run is recorded, and missed times fire once', async () => {
  const { create, launched, boot, runs } = world()
  const id = create(HOURLY)
  await minutes(60)
  boot(Date.parse('2027-02-01T00:30Z'))
  await minutes(1)
  await launched[1]!.end('succeeded')
  await minutes(1)
  expect(runs.of(id).map(({ status }) => status)).toEqual(['succeeded', 'stopped'])
})

test('a run never overlaps itself, and times that it covered are skipped', async () => {
  const { create, launched, scheduler } = world()
  const id = create({ cronExpr: '*/10 * * * *' })
  await minutes(35)
  expect(() => scheduler.runNow(id, OPERATOR)).toThrow(/never overlaps/)
  await launched[0]!.end('succeeded')
  expect(launched).toHaveLength(1)
  await minutes(5)
  expect(launched).toHaveLength(2)
})

test('a run that passes its deadline has failed', async () => {
  const { create, runs } = world()
  const id = create({ ...HOURLY, timeoutMinutes: 5 })
  await minutes(65)
  expect(runs.of(id)).toMatchObject([{ status: 'failed', ending: 'It passed its deadline of 5 min.' }])
})

test('only three failures in a row make it failed', async () => {
  const { create, automations, hourlyRuns } = world()
  const id = create(HOURLY)
  await hourlyRuns('failed', 'failed', 'succeeded', 'failed', 'stopped', 'failed')
  expect(automations.get(id).status).toBe('active')
  await hourlyRuns('failed')
  expect(automations.get(id)).toMatchObject({ status: 'failed', runCount: 7, nextRunAt: undefined })
})

const LAST_RUNS: [Partial<AutomationFields>, Ending['outcome'][], Ending['outcome'], string][] = [
  [HOURLY, [], 'succeeded', 'active'],
  [{ relativeDelayMinutes: 60 }, [], 'succeeded', 'completed'],
  [{ relativeDelayMinutes: 60 }, [], 'failed', 'failed'],
  [{ ...HOURLY, recurring: false }, [], 'succeeded', 'completed'],
  [{ ...HOURLY, maxRuns: 2 }, ['succeeded'], 'succeeded', 'completed'],
  [HOURLY, ['failed', 'failed'], 'failed', 'failed'],
]
test.each(LAST_RUNS)('%j after %j and %s is %s, unless the run paused it', async (fields, earlier, last, status) => {
  const { create, automations, launched } = world()
  const [plain, pausing] = [create(fields), create(fields)]
  for (const [index, outcome] of [...earlier, last].entries()) {
    await minutes(60)
    if (index === earlier.length) expect(automations.pause(pausing, { actor: pausing })).toBe(true)
    for (const run of launched.splice(0)) await run.end(outcome)
  }
  expect(automations.get(plain).status).toBe(status)
  expect(automations.get(pausing)).toMatchObject({ status: 'paused', runCount: earlier.length + 1 })
})

test('only another schedule, or the operator, wakes it', () => {
  const { create, automations } = world()
  const id = create(HOURLY)
  automations.pause(id, OPERATOR)
  expect(automations.update(id, { title: 'New', prompt: 'New', ...HOURLY }, OPERATOR).status).toBe('paused')
  expect(automations.update(id, { interval: 2 }, OPERATOR).status).toBe('active')
  automations.pause(id, OPERATOR)
  expect(automations.resume(id, OPERATOR).status).toBe('active')
})

test('a one-shot that is set anew during its run runs again', async () => {
  const { create, automations, launched } = world()
  const id = create({ relativeDelayMinutes: 1 })
  await minutes(1)
  automations.update(id, { relativeDelayMinutes: 2 }, OPERATOR)
  await minutes(5)
  await launched[0]!.end('succeeded')
  expect(launched).toHaveLength(2)
})

test('nothing starts while the workspace is paused or automations are off', async () => {
  const { create, launched, pause, enable, scheduler } = world()
  create(HOURLY)
  pause.set(true, OPERATOR)
  await minutes(200)
  enable(false)
  pause.set(false, OPERATOR)
  await minutes(200)
  expect(launched).toEqual([])
  expect(() => create(HOURLY)).toThrow(/are off/)
  enable(true)
  scheduler.wake()
  await minutes(0)
  expect(launched).toHaveLength(1)
})

test('of many that are due, some wait their turn', async () => {
  const { create, launched } = world()
  for (let count = 0; count < 9; count++) create(HOURLY)
  await minutes(61)
  expect(launched).toHaveLength(8)
  await launched[0]!.end('succeeded')
  expect(launched).toHaveLength(9)
})

test('deleting it stops its run, and nothing of it comes back', async () => {
  const { create, scheduler, runs, boot } = world()
  const id = create(HOURLY)
  const { ended } = scheduler.runNow(id, OPERATOR)
  expect(await scheduler.delete(id, OPERATOR)).toBe(true)
  expect((await ended).status).toBe('stopped')
  expect([boot().automations.list(), runs.of(id)]).toEqual([[], []])
})
