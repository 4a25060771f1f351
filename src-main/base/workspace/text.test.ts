import iconv from 'iconv-lite'
import { describe, expect, test } from 'vitest'
import { decodeText } from './text'

const SHORT = ['', 'a', 'é', 'Zoë\n', 'café', '{}']
const WESTERN = ['target: größe\n', '{"projects":{"café":"a"}}', '* @zoë\n', '€5 “x” – œ', `${'x '.repeat(150_000)}é\n`]
const OTHER = [
  '{"projects":{"a":{"tags":["b"]},"c":{}}}',
  'refs: [a, b]\nprojects: {}\n',
  '[a, b]{"projects":{"a":"b"}}\n',
  'projects:\n  日本語: a\n',
  '🚧 Dark mode\n',
]

describe.each([
  ['utf-8', false, [...SHORT, ...WESTERN, ...OTHER, 'BMW\n', 'a: \x1b[0m é\n']],
  ['utf-8', true, [...SHORT, ...WESTERN, ...OTHER]],
  ['utf-16le', true, [...SHORT, ...WESTERN, ...OTHER]],
  ['utf-16be', true, [...SHORT, ...WESTERN, ...OTHER]],
  ['utf-16le', false, [...WESTERN, ...OTHER]],
  ['utf-16be', false, [...WESTERN, ...OTHER]],
  ['windows-1252', false, [...SHORT, ...WESTERN]],
])('%s, with a BOM: %s', (encoding, addBOM, texts) => {
  test('reads as it was written', () => {
    for (const text of texts) expect(decodeText(iconv.encode(text, encoding, { addBOM }))).toBe(text)
  })
})

test('every kind of line end becomes LF, however many there are', () => {
  expect(decodeText(Buffer.from('a\r\nb\r\r\nc\r\rd\n'))).toBe('a\nb\nc\n\nd\n')
  expect(decodeText(Buffer.alloc(1 << 20, '\r'))).toBe('\n'.repeat(1 << 20))
})
