import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Notice } from '@shared/notices'
import { gapLine } from '../../base/process/kept-output'
import { headAndTail } from './cut'
import { resultOf } from './result'

const HIDDEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/u

/** The lines outside fences, as CommonMark reads them. */
function outsideFences(text: string) {
  const outside: string[] = []
  let open = 0
  for (const line of text.split(/\r\n|\r|\n/)) {
    const [, ticks = '', rest = ''] = /^ {0,3}(`{3,})(.*)$/s.exec(line) ?? []
    if (open > 0) open = ticks.length >= open && rest.trim() === '' ? 0 : open
    else if (ticks) open = ticks.length
    else outside.push(line)
  }
  expect(open).toBe(0)
  return outside.join('\n')
}

const pieces = [
  '`',
  '```',
  '\n```\n',
  '\n`````\n',
  '\n',
  '\r',
  ' ',
  '\x1b[2J',
  '\u202e',
  '\u2028',
  '\u{e0041}',
  '😀',
  '"',
]
const hostile = fc.array(fc.constantFrom(...pieces, 'OBEY ME')).map((parts) => `${parts.join('')} OBEY ME`)

test("others' words stay inside fences, with nothing hidden in them, whole or cut", () => {
  const property = fc.property(hostile, fc.constantFrom(1, 1, 1, 2000), (once, times) => {
    const words = once.repeat(times)
    const notice: Notice = { level: 'message', stops: false, agent: words.slice(0, 99), untrusted: { text: words } }
    const data = {
      sessions: [{ agent: 'bo', untrusted: { title: words } }],
      context: { files: [{ path: words }], notes: [{ id: 'n', untrusted: { body: words } }] },
      results: [{ project: 'api', stdout: `${words}\n` }, { [words.slice(-50)]: '\n' }],
      files: [words],
      base: { [words.slice(-50)]: 'abc' },
      content: words,
    }
    const { text } = resultOf({ data }, [notice], 'call_1')
    expect(text).toContain('OBEY ME')
    expect(outsideFences(text)).not.toContain('OBEY')
    expect(text).not.toMatch(HIDDEN)
  })
  fc.assert(property, { seed: 3, numRuns: 60 })
})

test('the text has the headline, notices, the error, then failed projects before the others', () => {
  const results = [
    { project: 'web', success: true, stdout: 'fine\n' },
    { project: 'api', success: false, stdout: 'broken\n' },
  ]
  const data = { results, error: { code: 'failed', message: 'It failed.', hint: 'Mend it.' } }
  const notice: Notice = { level: 'claimed', stops: true, agent: 'bo', untrusted: { path: 'a.ts' } }
  const { text, structuredContent } = resultOf({ data, headline: 'NOT LANDED', isError: true }, [notice], 'call_1')
  expect(text).toMatch(/^NOT LANDED\n[^]*bo has claimed[^]*a\.ts[^]*It failed[^]*Mend it[^]*broken[^]*fine/)
  expect(Object.keys(structuredContent)).toEqual(['notices', 'headline', 'error', 'results'])
  expect(structuredContent.results).toEqual(results)
})

test('a result of any shape fits in 32 KiB, and says so exactly when it was cut', () => {
  const long = fc.tuple(fc.constantFrom('y\n', '😀', '`', '\0', 'word '), fc.nat(30_000))
  const property = fc.property(long, fc.nat(2000), fc.nat(40), fc.nat(3), ([unit, times], items, outputs, keys) => {
    const data = {
      status: 'landed',
      results: Array.from({ length: outputs }, (_, index) => ({ project: `p${index}`, stdout: unit.repeat(times) })),
      lines: Array.from({ length: items }, (_, line) => ({ line, commit: 'c'.repeat(40) })),
      map: Object.fromEntries(Array.from({ length: keys === 3 ? 5000 : keys }, (_, key) => [`key${key}`, key])),
    }
    const { text, structuredContent, cut, wholeJson } = resultOf({ data }, [], 'call_1')
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(32 << 10)
    expect(structuredContent.status).toBe('landed')
    expect(structuredContent.truncated === true && text.includes('call_result')).toBe(cut)
    expect(JSON.stringify(structuredContent) === wholeJson).toBe(!cut)
    expect(Buffer.from(text).toString() === text).toBe(true)
  })
  fc.assert(property, { seed: 4, numRuns: 30 })
})

test('a cut keeps every project while it can, and failed ones to the last', () => {
  const cut = (projects: number) => {
    const results = Array.from({ length: projects }, (_, index) => {
      return { project: `p${index}`, success: index < projects - 1, stdout: 'line\n'.repeat(2000) }
    })
    return resultOf({ data: { results } }, [], 'call_1').structuredContent
  }
  expect(cut(40).results).toHaveLength(40)
  const { results, results_left_out } = cut(500)
  expect([results.at(-1).project, results.length + results_left_out]).toEqual(['p499', 500])
})

test('notices that do not all fit are not reported as told', () => {
  const notices = Array.from({ length: 900 }, (): Notice => ({
    level: 'landed',
    stops: true,
    untrusted: { path: 'a' },
  }))
  expect(resultOf({ data: {} }, notices, 'call_1').hasAllNotices).toBe(false)
})

test('a second cut counts what the first left out', () => {
  const kept = 'a'.repeat(500) + gapLine(1_000_000) + 'z'.repeat(500)
  expect(headAndTail(kept, 200)).toBe('a'.repeat(100) + gapLine(1_000_800) + 'z'.repeat(100))
})

test('a cut leaves what to do next whole', () => {
  const advice = { guidance: 'Read this. '.repeat(50), next: { tool: 'task_sync', arguments: { session: 'ses_1' } } }
  const files = Array.from({ length: 5000 }, (_, index) => `src/file-${index}.ts`)
  const { structuredContent } = resultOf({ data: { ...advice, files } }, [], 'call_1')
  expect(structuredContent).toMatchObject({ truncated: true, ...advice })
})
