import { expect, onTestFinished, test, vi } from 'vitest'
import { testHost } from '../../testing/host'
import { liveFeeds } from './feeds'

async function follow(topic: 'calls' | 'traffic' | 'events', input = {}) {
  const { core } = await testHost()
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const ending = new AbortController()
  const reader = { core, congested: false, pushes: [] as ReturnType<typeof JSON.parse>[], end: () => ending.abort() }
  const subscriber = {
    push: (data: unknown) => reader.pushes.push(data),
    congested: () => reader.congested,
    signal: ending.signal,
  }
  liveFeeds(core.calls, core.events, core.log)[topic](input, subscriber)
  return reader
}

test('a burst of calls is one push, with each call as it ended', async () => {
  const { core, pushes, end } = await follow('calls')
  const call = () => core.calls.begin({ agent: 'ada', tool: 'who', summary: '' }).finish({ status: 'ok' })
  for (let count = 0; count < 50; count++) call()
  expect(pushes).toEqual([])
  vi.advanceTimersByTime(1000)
  expect(pushes).toMatchObject([{ calls: Array.from({ length: 50 }, () => ({ status: 'ok' })), skipped: false }])
  end()
  call()
  vi.advanceTimersByTime(1000)
  expect(pushes).toHaveLength(1)
})

test('a reader that falls behind is sent nothing, and then learns how many frames it missed', async () => {
  const reader = await follow('traffic')
  reader.congested = true
  for (let count = 0; count < 1000; count++) reader.core.calls.journal.record({ direction: 'in', text: '{}' })
  vi.advanceTimersByTime(1000)
  expect(reader.pushes).toEqual([])
  reader.congested = false
  vi.advanceTimersByTime(1000)
  const [{ frames, skipped }] = reader.pushes
  expect(skipped).toBeGreaterThan(0)
  expect(frames.length + skipped).toBe(1000)
})

test('events resume after a seq, in order and with none left out', async () => {
  const { core, pushes } = await follow('events', { after: 10 })
  core.store.transaction(() => {
    for (let count = 0; count < 2500; count++) core.events.append({ actor: 'ada' }, 'test.counted', {})
  })
  vi.advanceTimersByTime(1000)
  const seqs = pushes.flatMap((push) => push.events.map((event) => event.seq))
  expect(seqs).toEqual(Array.from({ length: core.events.latestSeq() - 10 }, (_, index) => index + 11))
})
