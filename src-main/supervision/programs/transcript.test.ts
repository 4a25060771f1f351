import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { sandbox } from '../../testing/sandbox'
import { MAX_BYTES_PER_READ, Transcript } from './transcript'

test('each wanted record is read once, wherever a write ends', () => {
  const bytes = Buffer.from('{"keep":"é"}\n{"skip":1}\n{"keep":"cut\n{"keep":"€"}\n')
  const { root } = sandbox()
  for (let cut = 0; cut <= bytes.length; cut++) {
    const transcript = new Transcript(path.join(root, `${cut}.jsonl`))
    expect(transcript.newRecords(/keep/)).toEqual([])
    const records = [bytes.subarray(0, cut), bytes.subarray(cut)].flatMap((part) => {
      fs.appendFileSync(transcript.file, part)
      return transcript.newRecords(/keep/)
    })
    expect(records).toEqual([{ keep: 'é' }, { keep: '€' }])
  }
})

test('a long transcript is read a part at a time, and past a line that is longer than a part', () => {
  const transcript = new Transcript(path.join(sandbox().root, 'long.jsonl'))
  fs.writeFileSync(transcript.file, `{"keep":1}\n{"keep":"${'x'.repeat(MAX_BYTES_PER_READ)}"}\n{"keep":2}\n`)
  expect([1, 2, 3].map(() => transcript.newRecords(/keep/))).toEqual([[{ keep: 1 }], [], [{ keep: 2 }]])
})
