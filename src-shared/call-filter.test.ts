import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FILTER_KEYS, filterWords, parseCallFilter } from './call-filter'

test('quoted values come back as they were, whatever they hold', () => {
  const value = fc.string({ unit: fc.constantFrom('a', ' ', ',', ':', '-', 'é', 'tool:'), minLength: 1 })
  const key = fc.constantFrom(...FILTER_KEYS.filter((one) => one !== 'text'))
  const term = fc.record({ key, values: fc.array(value, { minLength: 1 }), negated: fc.boolean() })
  const property = fc.property(fc.array(term), (terms) => {
    const words = terms.map(
      (one) => `${one.negated ? '-' : ''}${one.key}:${one.values.map((text) => `"${text}"`).join()}`,
    )
    expect(parseCallFilter(words.join(' '))).toEqual(terms)
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('any text is a filter, and its words leave out nothing but blanks', () => {
  const unit = fc.constantFrom('"', ',', ' ', '\n', '-', ':', 'x', 'agent:', 'TOOL:', '\\', '\0', 'İ')
  const property = fc.property(fc.string({ unit, maxLength: 30 }), (filter) => {
    const words = filterWords(filter).map(({ start, end }) => filter.slice(start, end))
    expect(words.join('').replace(/\s/g, '')).toBe(filter.replace(/\s/g, ''))
    expect(parseCallFilter(filter).flatMap((term) => term.values)).not.toContain('')
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})
