import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Failure } from './failure'
import { parseQuery } from './repo-query'

const NOW = 1e12
const project = {
  branch: 'fix/AND',
  upstream: 'origin/main',
  dirty: true,
  changes: 1,
  ahead: 2,
  behind: 0,
  last_commit: { commit: '', subject: '', at: NOW - 30 * 3_600_000 },
  languages: ['typescript'],
  tags: ['team:a'],
}
const CONDITIONS = Object.entries({
  'dirty:true': true,
  'Dirty:FALSE': false,
  'branch:fix/AND': true,
  'branch:fix': false,
  'tag:team:a': true,
  'ahead_of_remote:true': true,
  'has_unpushed:false': false,
  'behind_remote:true': false,
  'modified_in:24h': false,
  'modified:7d': true,
  'lang:TS': true,
  'language:constructor': false,
})

test('a query holds when all of its conditions do, however AND is written', () => {
  const conditions = fc.array(fc.constantFrom(...CONDITIONS), { minLength: 1, maxLength: 3 })
  const property = fc.property(conditions, fc.constantFrom(' AND ', '\tand\n', '  aNd '), (chosen, and) => {
    const holds = parseQuery(chosen.map(([text]) => text).join(and))(project, NOW)
    expect(holds).toBe(chosen.every(([, expected]) => expected))
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test.each([
  ['tag:a OR tag:b', '"OR"'],
  ['not dirty:true', '"not"'],
  ['tag: a', '"tag:"'],
  ['tag:a tag:b', '"tag:b"'],
  ['dirty:true AND', '"AND"'],
  ['AND dirty:true', '"AND"'],
  ['dirty:maybe', '"maybe"'],
  ['modified_in:soon', '"soon"'],
  ['__proto__:x', '"__proto__"'],
  [' ', 'empty'],
])('%j is refused, naming %s', (query, token) => expect(() => parseQuery(query)).toThrow(token))

test('any text is a query or a Failure', () => {
  const piece = fc.oneof(
    fc.constantFrom(' ', ':', ' AND ', 'tag', 'modified', 'dirty', 'true', '9d'),
    fc.string({ unit: 'binary' }),
  )
  const property = fc.property(fc.array(piece), (pieces) => {
    try {
      return typeof parseQuery(pieces.join(''))(project, NOW) === 'boolean'
    } catch (error) {
      return error instanceof Failure
    }
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})

test('a project that is not cloned is found by its tag, and by nothing else', () => {
  const queries = ['tag:web', 'dirty:false', 'ahead:false', 'modified_in:2w', 'language:go', 'branch:main']
  expect(queries.filter((query) => parseQuery(query)({ tags: ['web'] }, 0))).toEqual(['tag:web'])
})
