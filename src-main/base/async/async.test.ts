import { getEventListeners } from 'node:events'
import { setImmediate as turn } from 'node:timers/promises'
import { expect, test, vi } from 'vitest'
import { Turns } from './turns'
import { Upkeep } from './upkeep'
import { deferred, unlessAborted, within } from './waits'

test('a wait ends with the work, the deadline or an abort, and leaves no listener', async () => {
  const [never, stop] = [deferred().promise, new AbortController()]
  expect(await within(Promise.resolve(1), 60_000, stop.signal)).toBe(1)
  expect(await within(never, 1, stop.signal)).toBeUndefined()
  await expect(within(Promise.reject(new Error('broken')), 60_000)).rejects.toThrow('broken')
  expect(getEventListeners(stop.signal, 'abort')).toEqual([])
  const waiting = unlessAborted(never, stop.signal)
  stop.abort(new Error('cancelled'))
  await expect(waiting).rejects.toThrow('cancelled')
  await expect(unlessAborted(never, stop.signal)).rejects.toThrow('cancelled')
})

test('work takes turns by key, also after a failure', async () => {
  const [turns, gate, done] = [new Turns(), deferred(), [] as string[]]
  const failed = turns.run('a', () => gate.promise.then(() => Promise.reject(new Error('broken'))))
  void turns.run('a', () => done.push('a'))
  await turns.run('b', () => done.push('b'))
  gate.resolve()
  await expect(failed).rejects.toThrow('broken')
  await turns.idle()
  expect(done).toEqual(['b', 'a'])
})

test('upkeep shares the next run, logs a failure, and starts nothing once closed', async () => {
  const [log, gate] = [{ error: vi.fn() }, deferred()]
  const work = vi.fn(() => gate.promise.then(() => Promise.reject(new Error('broken'))))
  const upkeep = new Upkeep(log, 'It failed.', work)
  void upkeep.run()
  await turn()
  const later = [upkeep.run(), upkeep.run()]
  gate.resolve()
  await Promise.all(later)
  await Promise.all([upkeep.run(), upkeep.close()])
  expect([work.mock.calls.length, log.error.mock.calls.length]).toEqual([2, 2])
})
