import path from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Failure } from '@shared/failure'
import { cleanPath } from './clean-path'

test.each([
  '',
  '.',
  '/a',
  './C:/a',
  'C:\\a',
  'a/../b',
  'a\\..\\b',
  '.git',
  'a/.GIT/x',
  'git~1/x',
  '.git. /x',
  '.g\u200cit/x',
  'a\0',
  'x'.repeat(256),
])('%j is refused', (given) => expect(() => cleanPath(given)).toThrow(Failure))

test.each(['-n', ':x', '*', 'é/漢 "q"', '.gitignore', '..a/b..'])('%j stays as it is', (given) => {
  expect(cleanPath(`./${given}/`)).toBe(given)
})

test('whatever is accepted has one spelling, and stays below the root and out of .git', () => {
  const piece = fc.oneof(
    fc.constantFrom('/', '\\', '.', '..', '.git', 'a', 'C:'),
    fc.string({ unit: 'binary', maxLength: 2 }),
  )
  const property = fc.property(fc.array(piece), (pieces) => {
    let clean: string
    try {
      clean = cleanPath(pieces.join(''))
    } catch (error) {
      expect(error).toBeInstanceOf(Failure)
      return
    }
    expect(cleanPath(clean)).toBe(clean)
    expect(path.posix.resolve('/root', clean)).toBe(`/root/${clean}`)
    expect(clean.toLowerCase().split(/[/\\]/)).not.toContain('.git')
  })
  fc.assert(property, { seed: 1, numRuns: 5000 })
})
