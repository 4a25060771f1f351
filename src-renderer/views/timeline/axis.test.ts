import fc from 'fast-check'
import { expect, test } from 'vitest'
import { axisOf, percentOf, ticksOf } from './axis'

test('the cursor is always in sight, among a few ticks', () => {
  const span = fc.constantFrom(Infinity, 30_000, 3_600_000)
  fc.assert(
    fc.property(fc.nat(), span, fc.nat(1000), (length, spanMs, share) => {
      const whole = { from: 1e12, to: 1e12 + length }
      const cursor = whole.from + Math.round((length * share) / 1000)
      const axis = axisOf(whole, spanMs, cursor)
      expect(percentOf(axis, cursor)).toBeGreaterThanOrEqual(0)
      expect(percentOf(axis, cursor)).toBeLessThanOrEqual(100)
      expect(ticksOf(axis).length).toBeGreaterThan(0)
      expect(ticksOf(axis).length).toBeLessThan(8)
    }),
    { seed: 1 },
  )
})
