import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { matchesFilter, parseCallFilter } from '@shared/call-filter'
import type { CallRow } from '@shared/calls'
import { BackgroundWriter } from '../store/background-writer'
import { testHost } from '../../testing/host'
import { rowColumns } from './journal-rows'
import { trimJournal } from './journal-trim'

const DAY = 86_400_000
const NEVER = new AbortController().signal
const WIDE = { maxAgeMs: 30 * DAY, maxRows: 1e6, minRows: 10, maxBytes: 1e12 }

function rowAt(seq: number, more: Partial<CallRow> = {}): CallRow {
  const pick = <T>(...values: T[]) => values[seq % values.length]!
  return {
    id: `call_${seq}`,
    seq,
    agent: pick('ada', 'bo', 'cy'),
    tool: pick('who', 'meta_exec'),
    summary: pick('100% Done', "it's É", 'a_b', 'two words', ''),
    status: pick('ok', 'ok', 'ok', 'error', 'cancelled', 'ok', 'ok'),
    outcome: pick(undefined, 'landed', undefined, 'stopped'),
    projects: pick([], ['api'], ['api', '@acme/http'], ['web'], []),
    started_at: Date.now(),
    active_at: Date.now(),
    ...more,
  }
}

async function journalOf(rows: CallRow[]) {
  const host = await testHost()
  const writer = new BackgroundWriter(host.core.calls.journal.store.file)
  await writer.put('calls', rows.map(rowColumns))
  writer.close()
  return host
}

const numbered = (count: number, more = (_seq: number) => ({})) =>
  Array.from({ length: count }, (_, index) => rowAt(index + 1, more(index + 1)))

test('any filter finds, page by page, just the calls that the live list would show', async () => {
  // Far apart, so that pages cross the slices in which the journal is read.
  const rows = Array.from({ length: 200 }, (_, index) => rowAt(index * 61 + 1))
  const { operator } = await journalOf(rows)
  const keyed = 'agent:ada agent:bo,cy tool:who status:error status:stopped,cancelled project:api project:@acme/http'
  const awkward = `project:ap % _ é it's DONE "two words" text:a,b agent: ?1`
  const word = fc.constantFrom(...`${keyed} ${awkward}`.match(/"[^"]*"|\S+/g)!)
  const filters = fc.array(
    fc.oneof(
      word,
      word.map((one) => `-${one}`),
      fc.string({ maxLength: 3 }),
    ),
    { maxLength: 3 },
  )
  await fc.assert(
    fc.asyncProperty(filters, fc.nat(13_000), async (words, edge) => {
      const filter = words.join(' ')
      const wanted = rows
        .filter((row) => matchesFilter(row, parseCallFilter(filter)))
        .map((row) => row.seq)
        .toReversed()
      const older = await operator.request('calls.list', { filter, before: edge, limit: 30 })
      const newer = await operator.request('calls.list', { filter, after: edge, limit: 30 })
      expect([older.matching, older.total]).toEqual([wanted.length, rows.length])
      expect(older.calls.map((row) => row.seq)).toEqual(wanted.filter((seq) => seq < edge).slice(0, 30))
      expect(newer.calls.map((row) => row.seq)).toEqual(wanted.filter((seq) => seq > edge).slice(-30))
    }),
    { seed: 1, numRuns: 150 },
  )
})

test('calls are counted by when they began', async () => {
  const { operator } = await journalOf(numbered(7, (seq) => ({ started_at: seq * 400 })))
  expect(await operator.request('calls.counts', { since: 500, bucket_ms: 1000 })).toEqual([
    { at: 0, calls: 1, errors: 0 },
    { at: 1000, calls: 2, errors: 1 },
    { at: 2000, calls: 3, errors: 0 },
  ])
})

describe('trimming', () => {
  const kept = async (host: Awaited<ReturnType<typeof testHost>>) =>
    (await host.operator.request('calls.list', { limit: 5000 })).calls.map((row) => row.seq).toReversed()

  test('forgets old calls, but never one that has not ended', async () => {
    const host = await journalOf(
      numbered(1000, (seq) => ({
        ...(seq <= 700 && { started_at: Date.now() - 31 * DAY }),
        ...(seq === 5 && { status: 'running' }),
      })),
    )
    await trimJournal(host.core.calls.journal, NEVER, WIDE)
    expect(await kept(host)).toEqual([5, ...Array.from({ length: 300 }, (_, index) => 701 + index)])
    await trimJournal(host.core.calls.journal, NEVER, { ...WIDE, maxRows: 20 })
    expect(await kept(host)).toEqual([5, ...Array.from({ length: 20 }, (_, index) => 981 + index)])
  })

  test('keeps the journal within its size, whatever else the database holds', async () => {
    const host = await testHost()
    const { calls, store } = host.core
    store.run('CREATE TABLE ballast AS SELECT zeroblob(16 << 20)')
    for (let count = 0; count < 1500; count++) {
      const call = calls.begin({ agent: 'ada', tool: 'who', summary: '' })
      calls.journal.record({ direction: 'in', text: 'x'.repeat(2000) }, call)
      call.finish({ status: 'ok', text: 'x'.repeat(4000) })
    }
    await calls.journal.flush()
    await trimJournal(calls.journal, NEVER, { ...WIDE, maxBytes: 16 << 20 })
    expect((await host.operator.request('traffic.list', {})).total).toBe(1500)
    await trimJournal(calls.journal, NEVER, { ...WIDE, maxBytes: 5 << 20 })
    expect((await kept(host)).length).toSatisfy((calls) => calls > 500 && calls * 4000 < 5 << 20)
  })

  test('bounds the event log, whose numbers go on', async () => {
    const { events } = (await testHost()).core
    for (let count = 0; count < 600; count++) events.append({ actor: 'ada' }, 'test.counted', {})
    const latest = events.latestSeq()
    await events.trim(NEVER, { ...WIDE, maxRows: 50 })
    expect([events.after(0, 1000).length, events.latestSeq()]).toEqual([50, latest])
  })
})
