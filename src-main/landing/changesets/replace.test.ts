import fc from 'fast-check'
import { expect, test } from 'vitest'
import { applyReplacements } from './replace'

const replaced = async (text, old, next) =>
  String(await applyReplacements('f', Buffer.from(text), [{ old, new: next }]))

test("LF text matches in a CRLF file, and new lines take the file's line ends", async () => {
  expect(await replaced('a\r\nb\r\nc\r\n', 'a\nb\n', 'a\nx\ny\n')).toBe('a\r\nx\r\ny\r\nc\r\n')
  expect(await replaced('a\r\nb', 'b', 'b\nc')).toBe('a\r\nb\r\nc')
})

test('text that spells out its line ends is taken as it is', async () => {
  expect(await replaced('a\r\nb\r\n', 'a\r\n', 'a\n')).toBe('a\nb\r\n')
})

test('overlapping matches count, and a dollar sign is no pattern', async () => {
  await expect(replaced('aaa', 'aa', 'b')).rejects.toThrow(/more than once/)
  expect(await replaced('x', 'x', '$&$&')).toBe('$&$&')
})

test('bytes that are not UTF-8 stay', async () => {
  const result = await applyReplacements('f', Buffer.from([0xe9, 0x61, 0xff]), [{ old: 'a', new: 'é' }])
  expect([...result]).toEqual([0xe9, 0xc3, 0xa9, 0xff])
})

test('with mixed line ends, only the changed line changes', async () => {
  const ends = fc.array(fc.constantFrom('\n', '\r\n'), { minLength: 3, maxLength: 8 })
  const property = fc.asyncProperty(ends, fc.nat(), async (lineEnds, pick) => {
    const at = 1 + (pick % (lineEnds.length - 2))
    const file = (word) => lineEnds.map((end, line) => `${line === at ? word : `<${line}>`}${end}`).join('')
    const around = (word) => `<${at - 1}>\n${word}\n<${at + 1}>\n`
    expect(await replaced(file('old'), around('old'), around('new'))).toBe(file('new'))
  })
  await fc.assert(property, { seed: 1 })
})

test('a thousand replacements in a large file let other work in between', async () => {
  const file = (word) => Array.from({ length: 1000 }, (_, n) => `${word} <${n}>${'.'.repeat(100)}\r\n`).join('')
  const replacements = Array.from({ length: 1000 }, (_, n) => ({ old: `old <${n}>`, new: `new <${n}>` }))
  let hadTurn = false
  setImmediate(() => (hadTurn = true))
  const result = await applyReplacements('f', Buffer.from(file('old')), replacements)
  expect([String(result) === file('new'), hadTurn]).toEqual([true, true])
})
