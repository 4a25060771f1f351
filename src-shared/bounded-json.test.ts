import fc from 'fast-check'
import { expect, test } from 'vitest'
import { countJsonValues, parseBoundedJson } from './bounded-json'

const below = (value: unknown): unknown[] | undefined =>
  typeof value === 'object' && value !== null ? Object.values(value) : undefined
const valuesIn = (value: unknown): number => (below(value) ?? []).reduce<number>((sum, one) => sum + valuesIn(one), 1)
const depthOf = (value: unknown): number => (below(value) ? 1 + Math.max(0, ...below(value)!.map(depthOf)) : 0)

test('any JSON passes at its own size, and is refused one value or one level below', () => {
  const awkward = fc.string({ unit: fc.constantFrom(...'"\\,[]{} é'.split('')) })
  const values = fc.oneof(fc.jsonValue(), fc.dictionary(awkward, fc.array(awkward)))
  fc.assert(
    fc.property(fc.array(values, { minLength: 1 }), fc.nat(2), (value, indent) => {
      const text = JSON.stringify(value, null, indent)
      const limits = { values: valuesIn(value), nesting: depthOf(value) }
      expect(countJsonValues(text, limits)).toBe(limits.values)
      expect(() => parseBoundedJson(text, { ...limits, values: limits.values - 1 })).toThrow('values')
      expect(() => parseBoundedJson(text, { ...limits, nesting: limits.nesting - 1 })).toThrow('levels')
    }),
    { seed: 1 },
  )
})
