import fc from 'fast-check'
import { expect, test } from 'vitest'
import { excerptOf, MAX_EXCERPT_LENGTH } from './excerpt'

test('a failure in the middle of a long output is kept, with the end', () => {
  const passing = Array.from({ length: 3000 }, (_, index) => `ok ${index} - reports an error`).join('\n')
  const excerpt = excerptOf(`${passing}\n\x1b[31mnot ok - totals\x1b[0m\n  expected: 4\n${passing}\n# 1 of 6001\n`)
  expect(excerpt).toContain('\nnot ok - totals\n  expected: 4\n')
  expect(excerpt).toMatch(/lines left out[^]*# 1 of 6001$/)
})

test('no output makes an excerpt longer than the limit', () => {
  const line = fc.constantFrom('', 'error: no', 'fine', 'x'.repeat(900))
  const property = fc.property(fc.array(line, { minLength: 1, maxLength: 30 }), (lines) => {
    expect(excerptOf(`${lines.join('\n')}\n`.repeat(200)).length).toBeLessThanOrEqual(MAX_EXCERPT_LENGTH)
  })
  fc.assert(property, { seed: 7, numRuns: 60 })
})
