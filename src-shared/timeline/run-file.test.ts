import fc from 'fast-check'
import { expect, test } from 'vitest'
import { OperatorClient } from '../api/client'
import { Failure } from '../failure'
import type { Run } from './run'
import { decodeRun, encodeRun } from './run-file'
import { linkToRun } from './run-link'

const run: Run = {
  exported_at: 5000,
  exported_by: '0.1.0',
  workspace: 'shop',
  events: [
    { seq: 1, at: 1000, actor: 'dee', kind: 'session.started', data: { session: 's', title: 'Añadir 税' } },
    { seq: 2, at: 2000, actor: 'dee', kind: 'changeset.landed', data: { changeset: 'c' } },
  ],
  agents: [{ name: 'dee', revoked: false, created_at: 1, live_calls: 0 }],
  sessions: [],
  overlaps: [],
  changesets: [
    {
      changeset: 'c',
      status: 'landed',
      landed: true,
      agent: 'dee',
      message: 'Tax',
      target_ref: 'main',
      files_changed: ['a'],
      revision: 1,
      created_at: 1,
      updated_at: 2,
    },
  ],
  calls: [],
  told: {},
  diffs: { c: { diff: '+tax', truncated: false } },
  merged: {},
  call_details: {},
}

const gzip = (text: string) => new Response(new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'))).blob()
const fileOf = (more: object) => gzip(JSON.stringify({ format: 'swarmdeck-run', version: 1, ...run, ...more }))

test('a run comes back as it was, less any token', async () => {
  expect(await decodeRun(await encodeRun(run))).toEqual(run)
  const leaky = { ...run, diffs: { c: { diff: `+TOKEN=swd_${'ab'.repeat(24)}\n`, truncated: false } } }
  expect((await decodeRun(await encodeRun(leaky))).diffs.c.diff).toBe('+TOKEN=[token]\n')
})

test.each<[string, () => Promise<Blob> | Blob, RegExp]>([
  ['an empty file', () => new Blob([]), /not an exported run/],
  ['a text file', () => new Blob(['hello']), /not an exported run/],
  ['another gzip file', () => gzip('{"version":1}'), /not an exported run/],
  ['half a run', async () => (await encodeRun(run)).slice(0, 100), /damaged: it was cut short/],
  ['a newer format', () => fileOf({ version: 2, events: 'new' }), /format 2, and this Swarmdeck reads up to 1/],
  ['a wrong field', () => fileOf({ agents: [{ name: 7 }] }), /damaged: agents\[0\]\.name is missing or wrong/],
  ['shuffled events', () => fileOf({ events: run.events.toReversed() }), /damaged: its events are out of order/],
  ['an impossible time', () => fileOf({ events: [{ ...run.events[0], at: 1e300 }] }), /damaged: 1e\+300 is not a time/],
])('%s is refused with the reason', async (_, file, message) => {
  await expect(decodeRun(await file())).rejects.toThrow(message)
})

test('a file that unpacks past the limit is refused', async () => {
  const piece = await gzip(' '.repeat(2 ** 24))
  await expect(decodeRun(new Blob(Array(17).fill(piece)))).rejects.toMatchObject({ code: 'run_too_large' })
})

test('damaged bytes give a Failure, and never another run', async () => {
  const whole = new Uint8Array(await (await encodeRun(run)).arrayBuffer())
  const index = fc.nat(whole.length - 1)
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(index, fc.nat(255)), { maxLength: 4 }),
      fc.option(index),
      async (changes, cut) => {
        const bytes = whole.slice(0, cut ?? undefined)
        for (const [at, byte] of changes) bytes[at] = byte
        const read = await decodeRun(new Blob([bytes])).catch((error) => error)
        if (!(read instanceof Failure)) expect(read).toEqual(run)
      },
    ),
    { seed: 1, numRuns: 300 },
  )
})

test('any value in any place gives a Failure, or a run that answers', async () => {
  const places = (value: unknown): string[][] =>
    typeof value === 'object' && value
      ? Object.entries(value).flatMap(([key, inner]) => [[key], ...places(inner).map((rest) => [key, ...rest])])
      : []
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...places(run)), fc.jsonValue({ maxDepth: 2 }), async (place, value) => {
      const changed = structuredClone(run)
      const parent = place.slice(0, -1).reduce((object, key) => Reflect.get(object, key), changed)
      Reflect.set(parent, place.at(-1)!, value)
      const read = await decodeRun(await fileOf(changed)).catch((error) => error)
      if (read instanceof Failure) return
      const client = new OperatorClient(linkToRun(read))
      expect(await client.request('changesets.list', {})).toEqual(read.changesets)
      await client.request('changesets.counts', { since: 0, bucket_ms: 1000 })
    }),
    { seed: 1, numRuns: 300 },
  )
})

test('an opened run answers queries, and no command', async () => {
  const client = new OperatorClient(linkToRun(run))
  expect(await client.request('changesets.diff', { changeset: 'c' })).toEqual(run.diffs.c)
  await expect(client.request('changesets.diff', { changeset: 'constructor' })).rejects.toMatchObject({
    code: 'not_in_run',
  })
  await expect(client.request('changesets.discard', { changeset: 'c' })).rejects.toMatchObject({ code: 'not_in_run' })
})

test('a run with no tasks lists its held changesets as what needs the operator', async () => {
  const changesets = [...run.changesets, { ...run.changesets[0], changeset: 'held', status: 'conflict' as const }]
  const client = new OperatorClient(linkToRun({ ...run, changesets }))
  expect(await client.request('attention.list', {})).toMatchObject([{ kind: 'conflict', changeset: 'held' }])
  expect(await client.request('tasks.list', {})).toEqual([])
})
