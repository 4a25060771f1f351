import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sift } from './sift'

async function sifted(count: number, fails: (items: readonly number[]) => boolean) {
  const rejected: number[] = []
  const passed: string[] = []
  let runs = 0
  const accepted = await sift([...Array(count).keys()], {
    async test(items) {
      runs++
      if (fails(items)) return 'failed'
      passed.push(items.join())
      return undefined
    },
    reject: (item) => rejected.push(item),
  })
  return { accepted, rejected, passed, runs }
}

test('one bad item among 33 costs at most 8 runs, wherever it is', async () => {
  for (let bad = 0; bad < 33; bad++) {
    const { rejected, runs } = await sifted(33, (items) => items.includes(bad))
    expect(rejected).toEqual([bad])
    expect(runs).toBeLessThanOrEqual(8)
  }
})

test('when all are bad, each costs little more than one run', async () => {
  expect((await sifted(64, () => true)).runs).toBeLessThan(80)
})

test('what is accepted has passed as that very set, whatever the items do to each other', () => {
  const clashes = fc.array(fc.array(fc.nat(20), { minLength: 1, maxLength: 3 }), { maxLength: 6 })
  const property = fc.asyncProperty(fc.nat(20), clashes, fc.nat(20), async (count, groups, cure) => {
    const fails = (items: readonly number[]) =>
      groups.some((group, index) => group.every((item) => items.includes(item)) && (index > 0 || !items.includes(cure)))
    const { accepted, rejected, passed } = await sifted(count, fails)
    expect([...accepted, ...rejected].toSorted((a, b) => a - b)).toEqual([...Array(count).keys()])
    if (accepted.length > 0) expect(passed).toContain(accepted.join())
    for (const item of rejected) expect(fails([...accepted.filter((other) => other < item), item])).toBe(true)
  })
  return fc.assert(property, { seed: 7, numRuns: 300 })
})
