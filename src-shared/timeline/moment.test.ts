import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readEvent } from '../event-kinds'
import type { LoggedEvent } from '../events'
import { momentAt, StandingEvents } from './moment'
import { Tally } from './tally'

function eventsOf(steps: [string, Record<string, unknown>][]): LoggedEvent[] {
  return steps.map(([kind, data], index) => ({ seq: index + 1, at: index * 1000, actor: 'dee', kind, data }))
}

const stop = (path: string, by?: string) => ({ level: 'same_file', stops: true, by, untrusted: { path } })
const story = eventsOf([
  ['session.started', { session: 's' }],
  ['changeset.stopped', { session: 's', changeset: 'c', stopped_by: [stop('a'), stop('a'), stop('b', 'task_key')] }],
  ['pause.began', {}],
  ['changeset.forced', { changeset: 'c' }],
  ['changeset.conflict', { changeset: 'c', conflicts: ['a', 'c'] }],
  ['pause.ended', {}],
  ['changeset.landed', { changeset: 'c' }],
  ['session.ended', { session: 's' }],
])

test('each moment holds what had happened by then, and nothing later', () => {
  const at = (seq: number) => {
    const { sessions, open, lands, pause } = momentAt(story.map(readEvent), seq)
    return [sessions.size, open.get('c')?.verb, lands, pause !== undefined]
  }
  expect([0, 1, 2, 4, 5, 7, 8].map(at)).toEqual([
    [0, undefined, 0, false],
    [1, undefined, 0, false],
    [1, 'stopped', 0, false],
    [1, 'stopped', 0, true],
    [1, 'conflict', 0, true],
    [1, undefined, 1, false],
    [0, undefined, 1, false],
  ])
})

test('the tally counts a file once for a stop, and none for a duplicate', () => {
  const tally = new Tally()
  for (const event of story) tally.add(event)
  expect(tally.hotFiles()).toEqual([
    { path: 'a', stops: 1, conflicts: 1 },
    { path: 'c', stops: 0, conflicts: 1 },
  ])
  expect(tally.counts({ since: 0, bucket_ms: 5000 })).toEqual([
    { at: 0, lands: 0, stops: 1 },
    { at: 5000, lands: 1, stops: 0 },
  ])
  expect(tally.counts({ since: 5000, bucket_ms: 5000 })).toHaveLength(1)
})

test('the standing events give the same state as all that they stand in for', () => {
  const id = fc.constantFrom('a', 'b')
  const kind = fc.constantFrom(...story.map((event) => event.kind))
  fc.assert(
    fc.property(fc.array(fc.tuple(kind, fc.record({ session: id, changeset: id })), { size: 'medium' }), (steps) => {
      const events = eventsOf(steps)
      const fold = new StandingEvents()
      for (const event of events.slice(0, -3)) fold.add(event)
      const short = [...fold.list(), ...events.slice(-3)]
      const { sessions, open, pause } = momentAt(events.map(readEvent), Infinity)
      expect(momentAt(short.map(readEvent), Infinity)).toMatchObject({ sessions, open, pause })
      expect(short.length).toBeLessThanOrEqual(8)
    }),
    { seed: 1 },
  )
})

test('a field of another shape does not hide the rest of an event', () => {
  const [event] = eventsOf([['session.started', { session: 's', paths: 7, notice: 'x' }]])
  expect(readEvent(event)).toMatchObject({ subject: 'session', data: { session: 's', paths: [] } })
})

test.each(['task.added', 'session.started', 'constructor'])('an unreadable %s keeps its kind and its agent', (kind) => {
  const [event] = eventsOf([[kind, { agent: 'eli' }]])
  expect(readEvent(event)).toMatchObject({ kind, subject: 'unknown', data: { agent: 'eli' } })
})
