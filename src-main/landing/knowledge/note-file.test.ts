import fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatNote, parseNote } from './note-file'

test('a note reads back as it was written, and its words cannot pass for front matter', () => {
  const piece = fc.oneof(fc.constantFrom('---', '\n', '...', 'promoted: true', '# ', '"'), fc.string({ maxLength: 4 }))
  const text = fc.array(piece).map((pieces) => pieces.join(''))
  const property = fc.property(text, text, (title, body) => {
    expect(parseNote(formatNote({ title, paths: ['src/a b.ts'] }, body))).toMatchObject({
      title,
      body,
      paths: ['src/a b.ts'],
      promoted: false,
    })
  })
  fc.assert(property, { seed: 10, numRuns: 300 })
})

test('a note written by hand needs little or no front matter', () => {
  expect(parseNote('# Rounding\n\nHalf to even.\n')).toMatchObject({ title: 'Rounding', paths: [], promoted: false })
  expect(parseNote('---\ntitle: 2027\npaths: ./src/\npromoted: yes\ntags: [a]\n---\nText\n')).toMatchObject({
    title: '2027',
    paths: ['src'],
    promoted: true,
    body: 'Text',
    fields: { tags: ['a'] },
  })
})

test.each(['title: [', 'paths: 3', 'paths: [../x]'])(
  'front matter with %j is reported, and no text is lost',
  (yaml) => {
    const text = `---\n${yaml}\n---\nText\n`
    expect(parseNote(text)).toMatchObject({ body: text, problem: expect.stringContaining('front matter') })
  },
)
