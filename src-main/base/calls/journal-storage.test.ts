import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { z } from 'zod'
import type { TrafficFrame } from '@shared/calls'
import { Store } from '../store/database'
import { open } from '../store/database-file'
import { testEndpoint } from '../../testing/endpoint'
import { sandbox } from '../../testing/sandbox'
import { Journal } from './journal'
import { JournalSearch } from './journal-search'

const NEVER = new AbortController().signal
const echo = (text: string) => ({
  jsonrpc: '2.0',
  id: 1,
  method: 'tools/call',
  params: { name: 'echo', arguments: { text } },
})
const framesOf = async (journal: Journal) =>
  (await new JournalSearch(journal).frames(undefined, { limit: 1000 }, NEVER)).frames.toReversed()

test('frames and details read back as they were, before and after they are written', async () => {
  const { send, core } = await testEndpoint()
  const { journal } = core.calls
  const seen: TrafficFrame[] = []
  journal.framed.listen((frame) => seen.push(frame))
  const piece = fc.constantFrom("'", '"', '\\', '\0', '\x010,5;', '\ud800', '🚧', '\n', '$&', 'é'.repeat(9000), 'word ')
  for (const pieces of fc.sample(fc.array(piece), { seed: 1, numRuns: 40 })) {
    await send(echo(pieces.join('')))
    const unwritten = journal.details(seen.at(-1)!.call!)
    await journal.flush()
    expect(journal.details(unwritten.id)).toEqual({ ...unwritten, delivered: true })
    expect(unwritten.arguments).toEqual({ text: pieces.join('') })
  }
  expect(await framesOf(journal)).toEqual(seen)
})

test("a call's frames do not repeat its arguments or its result", async () => {
  const { send, core } = await testEndpoint()
  for (const length of [3000, 20_000]) await send(echo('x'.repeat(length)))
  await core.calls.journal.flush()
  const sql = 'SELECT COUNT(*) AS frames, MAX(length(text)) < 200 AS short FROM frames'
  expect(core.calls.journal.store.get(z.unknown(), sql)).toMatchObject({ frames: 4, short: 1 })
})

test.each([true, false])(
  'a call gets its end while the journal is too far behind for new ones: %s',
  async (isOnDisk) => {
    const { calls } = (await testEndpoint()).core
    const id = await calls.runOwn({ agent: 'host', tool: 'check', summary: '', describe: () => ({}) }, async (call) => {
      if (isOnDisk) await calls.journal.flush()
      for (let n = 0; n < 20_000; n++) calls.journal.record({ direction: 'in', text: '' })
      return call.id
    })
    expect(calls.journal.row(id).status).toBe('ok')
  },
)

test('the journal of format 1 moves to its own file whole, and only once', async () => {
  const file = path.join(sandbox().root, 'state.db')
  fs.copyFileSync(path.join(import.meta.dirname, '../../testing/stored-formats/1/state/state.db'), file)
  const old = open(file)
  const [frames, calls] = ['text FROM frames', 'id FROM calls'].map((what) =>
    old.prepare(`SELECT ${what} ORDER BY seq`).pluck().all([]),
  )
  old.close()
  const main = new Store(file)
  onTestFinished(() => main.close())
  const log = { info: () => {}, error: expect.unreachable }
  await new Journal(main, log).close()
  const journal = new Journal(main, log)
  onTestFinished(() => journal.close())
  expect(frames!.length).toBeGreaterThan(20)
  expect((await framesOf(journal)).map(({ text }) => text)).toEqual(frames)
  expect(calls!.map((id) => journal.details(String(id)).id)).toEqual(calls)
  expect(main.all(z.unknown(), 'SELECT seq FROM calls')).toEqual([])
})
