import fc from 'fast-check'
import { expect, test } from 'vitest'
import { impactOf, reachable } from '@shared/dependencies'
import { dependenciesOf, orderWithNeeds } from './order'

const NAMES: string[] = ['a', 'b', 'c', 'd', 'e', 'f']
const graphs = fc
  .array(fc.subarray(NAMES, { maxLength: 2 }), { minLength: NAMES.length, maxLength: NAMES.length })
  .map((lists) => new Map(lists.map((needed, at) => [NAMES[at]!, needed])))

test('any graph gives an order that respects it, or names a real cycle', () => {
  const property = fc.property(graphs, fc.subarray(NAMES), (needs, names) => {
    const wanted = Array.from(reachable(needs, names))
    if (wanted.some((name) => reachable(needs, needs.get(name)!).has(name))) {
      let cycle: string[] = []
      try {
        orderWithNeeds(needs, names)
      } catch (error) {
        cycle = /cycle: (.*)\./.exec(String(error))![1]!.split(' -> ')
      }
      expect(cycle.length).toBeGreaterThan(1)
      expect(cycle.at(-1)).toBe(cycle[0])
      for (const [at, name] of cycle.slice(1).entries()) expect(needs.get(cycle[at]!)).toContain(name)
    } else {
      const order = orderWithNeeds(needs, names)
      expect(order.toSorted()).toEqual(NAMES.filter((name) => wanted.includes(name)))
      for (const [at, name] of order.entries())
        expect(order.slice(0, at)).toEqual(expect.arrayContaining(needs.get(name)!))
    }
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})

test('the impact is every other project that needs this one, once', () => {
  const property = fc.property(graphs, (needs) => {
    const { direct, transitive } = impactOf(needs, 'a')
    const others = NAMES.slice(1)
    expect(direct).toEqual(others.filter((name) => needs.get(name)!.includes('a')))
    expect(direct.concat(transitive).toSorted()).toEqual(others.filter((name) => reachable(needs, [name]).has('a')))
  })
  fc.assert(property, { seed: 1 })
})

test('a dependency means the project of that name, or else all that provide it', () => {
  const project = (name: string, provides: string[], dependsOn: string[]) => ({
    name,
    path: name,
    tags: [],
    provides,
    dependsOn,
  })
  const { needs, unresolved } = dependenciesOf([
    project('a', ['x', 'b'], ['x']),
    project('b', ['x'], []),
    project('c', [], ['b', 'gone']),
  ])
  expect(Object.fromEntries(needs)).toEqual({ a: ['b'], b: [], c: ['b'] })
  expect(unresolved).toEqual([{ project: 'c', depends_on: 'gone' }])
})
