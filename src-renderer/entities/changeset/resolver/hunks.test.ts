import fc from 'fast-check'
import { expect, test } from 'vitest'
import { chosenText, joinHunks, splitHunks, wholeFileEffect } from './hunks'

const line = fc.constantFrom('', 'a', '  b', 'Title', '<<<<<<< HEAD', '======', '>>>>>>> theirs and more')
const lines = fc.array(line, { maxLength: 3 })

test('choosing one side everywhere gives that side, byte for byte', () => {
  const hunk = fc.record({ above: lines, ours: lines, base: lines, theirs: lines })
  fc.assert(
    fc.property(fc.array(hunk), line, fc.constantFrom('\n', '\r\n'), (hunks, below, end) => {
      const text = (all: string[]) => all.map((each) => each + end).join('') + below
      const marked = hunks.flatMap(({ above, ours, base, theirs }) =>
        [above, '<<<<<<< ours', ours, '||||||| base', base, '=======', theirs, '>>>>>>> theirs'].flat(),
      )
      const file = splitHunks({ content: text(marked) })
      for (const side of ['ours', 'theirs'] as const) {
        const wanted = text(hunks.flatMap((each) => [...each.above, ...each[side]]))
        expect(joinHunks(file, Array(hunks.length).fill(side))).toBe(wanted)
      }
    }),
    { seed: 1 },
  )
})

test('an underlined heading and a marker that never closes are text', () => {
  const text = 'Title\n=======\n<<<<<<< ours\nno end\n'
  expect(splitHunks({ content: text })).toEqual({ hunks: [], below: text })
})

test('the host says which row of = is the separator, and which side has no last line end', () => {
  const content = '<<<<<<< ours\na\n||||||| base\nShop\n=======\n=======\nb\n>>>>>>> theirs\n'
  const file = splitHunks({ content, markers: [[1, 3, 6, 8]], unended: ['theirs'] })
  const choices = ['ours', 'theirs', 'both', { text: 'c' }] as const
  expect(choices.map((choice) => joinHunks(file, [choice]))).toEqual(['a\n', 'b', 'a\nb', 'c\n'])
})

test('a file has no text until every hunk has a choice', () => {
  const hunk = '<<<<<<< ours\na\n||||||| base\n=======\nb\n>>>>>>> theirs\n'
  expect(joinHunks(splitHunks({ content: hunk + hunk }), ['both'])).toBeUndefined()
  expect(joinHunks(splitHunks({ content: hunk + hunk }), ['both', { text: '' }])).toBe('a\nb\n')
})

test("typed text takes the file's line ends", () => {
  const hunk = { above: '', ours: 'a\r\n', base: '', theirs: 'b\r\n' }
  expect(chosenText(hunk, { text: 'x\ny' })).toBe('x\r\ny\r\n')
})

test('a choice of a whole file says whether the file stays', () => {
  const names = { ours: 'main', theirs: 'bo' }
  expect(wholeFileEffect('ours', names, ['ours'])).toMatch(/^Deletes the file, as main did/)
  expect(wholeFileEffect('theirs', names, ['ours'])).toMatch(/^Keeps the file as bo has it/)
  expect(wholeFileEffect('ours', names, [])).toMatch(/^Keeps main’s version/)
})
