import fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyReplacements } from './replace'

const replaced = (text, old, next) => applyReplacements('f', Buffer.from(text), [{ old, new: next }]).toString()

test("LF text matches in a CRLF file, and new lines take the file's line ends", () => {
  expect(replaced('a\r\nb\r\nc\r\n', 'a\nb\n', 'a\nx\ny\n')).toBe('a\r\nx\r\ny\r\nc\r\n')
  expect(replaced('a\r\nb', 'b', 'b\nc')).toBe('a\r\nb\r\nc')
})

test('text that spells out its line ends is taken as it is', () => {
  expect(replaced('a\r\nb\r\n', 'a\r\n', 'a\n')).toBe('a\nb\r\n')
})

test('overlapping matches count, and a dollar sign is no pattern', () => {
  expect(() => replaced('aaa', 'aa', 'b')).toThrow(/more than once/)
  expect(replaced('x', 'x', '$&$&')).toBe('$&$&')
})

test('bytes that are not UTF-8 stay', () => {
  const result = applyReplacements('f', Buffer.from([0xe9, 0x61, 0xff]), [{ old: 'a', new: 'é' }])
  expect([...result]).toEqual([0xe9, 0xc3, 0xa9, 0xff])
})

test('with mixed line ends, only the changed line changes', () => {
  const ends = fc.array(fc.constantFrom('\n', '\r\n'), { minLength: 3, maxLength: 8 })
  const property = fc.property(ends, fc.nat(), (lineEnds, pick) => {
    const at = 1 + (pick % (lineEnds.length - 2))
    const file = (word) => lineEnds.map((end, line) => `${line === at ? word : `<${line}>`}${end}`).join('')
    const around = (word) => `<${at - 1}>\n${word}\n<${at + 1}>\n`
    expect(replaced(file('old'), around('old'), around('new'))).toBe(file('new'))
  })
  fc.assert(property, { seed: 1 })
})
