import fc from 'fast-check'
import { expect, test } from 'vitest'
import { tokenize } from './grammars'
import { inBlocks, patchBetween, readPatch } from './patch'
import { changedRange, colourLines, slicePieces } from './pieces'
import { followed, placeOf, spotOf } from './spots'

const filesOf = (before: string[], after: string[]) => readPatch(patchBetween('x', before.join('\n'), after.join('\n')))
const textOf = (pieces: { text: string }[]) => pieces.map(({ text }) => text).join('')

test('each side of a hunk is coloured as one text', () => {
  const { lines } = filesOf(['const a = 1'], ['/*', 'const a = 1', '*/', 'let b = "<b>"'])[0]!
  const colours = colourLines(lines, (text) => tokenize('src/a.mts', text))
  expect(colours.get(lines[2]!)).toEqual([{ text: 'const a = 1', syntax: 'comment' }])
  expect(colours.get(lines[4]!)).toEqual([
    { text: 'let', syntax: 'keyword' },
    { text: ' b = ' },
    { text: '"<b>"', syntax: 'string' },
  ])
})

test('colours and marks never change the text of a line, whatever its file is called', () => {
  const word = fc.constantFrom(
    '`',
    '${',
    '}',
    '/*',
    '*/',
    '"',
    '<a b="',
    '>',
    '&amp;',
    '```js',
    '# ',
    'if',
    ' ',
    '1',
    '\u00a0',
  )
  const rows = fc.array(
    fc.array(word, { maxLength: 6 }).map((words) => words.join('')),
    { minLength: 1, maxLength: 6 },
  )
  const path = fc.constantFrom(
    'a.tsx',
    'a.md',
    'a.html',
    'a.php',
    'a.py',
    'Makefile',
    'a.extend',
    'a.DFS',
    'a.insertBefore',
    'constructor',
    'a.__proto__',
    'a.txt',
  )
  const property = fc.property(path, rows, rows, (name, before, after) => {
    const { lines } = filesOf(before, after)[0]!
    const colours = colourLines(lines, (text) => tokenize(name, text))
    for (const line of lines) {
      const pieces = colours.get(line) ?? [{ text: line.text }]
      const [from, to] = changedRange(line.text, before[0]!) ?? [0, 0]
      expect(
        textOf([...slicePieces(pieces, 0, from), ...slicePieces(pieces, from, to), ...slicePieces(pieces, to)]),
      ).toBe(line.text)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('blocks hold every line once, and none is large', () => {
  const { lines } = filesOf(
    [],
    Array.from({ length: 1000 }, (_, index) => `  row ${index}`),
  )[0]!
  expect(inBlocks(lines).flat()).toEqual(lines)
  expect(Math.max(...inBlocks(lines).map(({ length }) => length))).toBe(300)
})

test('a comment follows its line, and stays near when the line is gone', () => {
  const base = ['a', 'old', 'c']
  const { lines } = filesOf(base, ['a', 'new', 'c'])[0]!
  const [removed, added] = ['removed', 'added'].map((kind) =>
    spotOf(
      'x',
      lines.find((line) => line.kind === kind)!,
    ),
  )
  const moved = filesOf(base, ['top', 'a', 'new', 'c'])
  expect(followed(moved, added!)).toEqual({ path: 'x', line: 3, quote: 'new' })
  expect(followed(moved, removed!)).toEqual({ path: 'x', line: 2, removed: true, quote: 'old' })
  expect(placeOf(filesOf(base, ['a', 'newer', 'c']), added!)).toMatchObject({ outdated: true, line: { text: 'newer' } })
  expect(placeOf([], added!)).toBeUndefined()
})

test('the mark on a changed line leaves out the signs that both versions have', () => {
  const [before, after] = ['total(lines: Line[]): number', 'total(lines: Line[], größe = 2): number']
  expect(after.slice(...changedRange(after, before)!)).toBe(', größe = 2')
  expect(before.slice(...changedRange(before, after)!)).toBe('')
})
