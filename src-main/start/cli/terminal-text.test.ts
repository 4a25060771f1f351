import fc from 'fast-check'
import { expect, test } from 'vitest'
import { jsonLine, table } from './terminal-text'

const words = fc.string({
  unit: fc.oneof(fc.constantFrom('\u001b', '\u009b', '\u202e', '\n', '\r', '\\', '"'), fc.string({ unit: 'binary' })),
})

test('safe JSON is one line that parses to the same value', () => {
  fc.assert(
    fc.property(words, (text) => {
      expect(JSON.parse(jsonLine({ text }))).toEqual({ text })
      expect(jsonLine({ text }).slice(0, -1)).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u)
    }),
    { seed: 1 },
  )
})

test('a table has one line for each row, whatever its cells hold', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(words, words), { minLength: 1 }), (rows) => {
      expect(table(['a', 'b'], rows, '').split(/[\p{Cc}\p{Bidi_Control}]/u)).toHaveLength(rows.length + 1)
    }),
    { seed: 1 },
  )
})
