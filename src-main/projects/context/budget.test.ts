import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Fact, fitBudget } from './budget'
import { identifiersOf } from './related'

test('a pack fits its budget, and each fact is either in it or counted as cut', () => {
  const text = fc.string({ unit: 'binary', maxLength: 60 })
  const fact: fc.Arbitrary<Fact> = fc.record({
    section: fc.constantFrom('files', 'owners', 'history', 'in_flight', 'duplicates', 'ref_health', 'notes'),
    rank: fc.nat(9),
    item: fc.record({ untrusted: fc.record({ title: text }) }),
    shared: fc.option(fc.record({ key: fc.constantFrom('x', 'y'), path: text }), { nil: undefined }),
  })
  const parts = ['files', 'owners', 'history', 'notes', 'ref_health', 'related_by_history', 'related_by_identifiers']
  const alike = fact.map((one) => (one.shared ? { ...one, item: { untrusted: { title: one.shared.key } } } : one))
  const facts = fc.array(alike, { maxLength: 80, size: 'max' })
  const property = fc.property(
    facts,
    fc.subarray(parts),
    fc.integer({ min: 1024, max: 6000 }),
    (all, failed, budget) => {
      const omitted = new Map(failed.map((part) => [part, 'outside_workspace']))
      const pack = fitBudget(all, { unexamined: 3, omitted }, budget)
      expect(Buffer.byteLength(JSON.stringify(pack))).toBeLessThanOrEqual(budget)
      const { cut, omitted: _, omitted_because: __, ...sections } = pack
      const items = Object.values(sections).flat() as { untrusted: { paths?: string[] } }[]
      const said = items.reduce((sum, item) => sum + (item.untrusted.paths?.length ?? 1), 0)
      expect(cut.reduce((sum, one) => sum + one.count, said)).toBe(all.length + 3)
    },
  )
  fc.assert(property, { seed: 4 })
})

test('identifiers are the words that look like code', () => {
  expect(
    identifiersOf('Fix roundTotal and MAX_RETRIES in `ledger`; call flush() from HTTPServer. The URLs stay.'),
  ).toEqual(['HTTPServer', 'MAX_RETRIES', 'flush', 'ledger', 'roundTotal'])
  expect(identifiersOf('Round invoice totals for BILL-42')).toEqual([])
})
