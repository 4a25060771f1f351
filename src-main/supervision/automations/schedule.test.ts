import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { INTERVAL_UNITS, type Timing } from '@shared/automations'
import { describeSchedule, nextTime, requiredSchedule } from './schedule'

afterEach(() => vi.unstubAllEnvs())

function times(zone: string, from: string, timing: Timing, count: number) {
  vi.stubEnv('TZ', zone)
  let at = Date.parse(from)
  const schedule = requiredSchedule(timing, at)
  return Array.from({ length: count }, () => new Date((at = nextTime(schedule, at)!)).toISOString().slice(0, 16))
}

test('a monthly interval from the 31st takes the last day of short months, and comes back', () => {
  expect(times('UTC', '2027-12-31T09:00Z', { interval: 1, intervalUnit: 'monthly' }, 4)).toEqual([
    '2028-01-31T09:00',
    '2028-02-29T09:00',
    '2028-03-31T09:00',
    '2028-04-30T09:00',
  ])
})

test('a yearly interval from a leap day keeps to February', () => {
  const days = times('UTC', '2028-02-29T09:00Z', { interval: 1, intervalUnit: 'yearly' }, 4).map((at) =>
    at.slice(0, 10),
  )
  expect(days).toEqual(['2029-02-28', '2030-02-28', '2031-02-28', '2032-02-29'])
})

test('over a clock change, days keep their time of day and hours their length', () => {
  const from = '2027-03-27T08:00Z'
  expect(times('Europe/Berlin', from, { interval: 1, intervalUnit: 'daily' }, 1)).toEqual(['2027-03-28T07:00'])
  expect(times('Europe/Berlin', from, { interval: 24, intervalUnit: 'hourly' }, 1)).toEqual(['2027-03-28T08:00'])
})

test.each<Timing>([{ cronExpr: '30 2 * * *' }, { interval: 1, intervalUnit: 'daily' }])(
  '%j runs once on the day that skips its time, and once on the day that repeats it',
  (timing) => {
    const days = (from: string) => times('Europe/Berlin', from, timing, 3).map((at) => at.slice(5, 10))
    expect(days('2027-03-26T01:30Z')).toEqual(['03-27', '03-28', '03-29'])
    expect(days('2027-10-29T00:30Z')).toEqual(['10-30', '10-31', '11-01'])
  },
)

test('a cron schedule goes on through the hour that is repeated', () => {
  expect(times('Europe/Berlin', '2027-10-31T00:15Z', { cronExpr: '*/30 * * * *' }, 5)).toEqual([
    '2027-10-31T00:30',
    '2027-10-31T01:00',
    '2027-10-31T01:30',
    '2027-10-31T02:00',
    '2027-10-31T02:30',
  ])
})

test('the next time is always later, also from inside a clock change', () => {
  vi.stubEnv('TZ', 'Europe/Berlin')
  const timing = fc.oneof(
    fc.record({ interval: fc.integer({ min: 1, max: 40 }), intervalUnit: fc.constantFrom(...INTERVAL_UNITS) }),
    fc.record({ cronExpr: fc.constantFrom('* * * * *', '30 2 * * *', '15 * * * *', '0 0 31 * *') }),
  )
  const change = fc.constantFrom(Date.parse('2027-03-28T01:00Z'), Date.parse('2027-10-31T01:00Z'))
  const property = fc.property(timing, change, fc.integer({ min: -7200, max: 7200 }), (given, at, seconds) => {
    const now = at + seconds * 1000
    expect(nextTime(requiredSchedule(given, Date.parse('2026-01-31T01:30Z')), now)).toBeGreaterThan(now)
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test.each<[Timing, RegExp]>([
  [{}, /Give one of/],
  [{ cronExpr: '* * * * *', interval: 1, intervalUnit: 'daily' }, /only one/],
  [{ interval: 2 }, /together/],
  [{ cronExpr: '61 * * * *' }, /not valid/],
  [{ cronExpr: '* * * * * *' }, /not valid/],
  [{ cronExpr: '2030-01-01T00:00:00' }, /not valid/],
  [{ cronExpr: '0 0 30 2 *' }, /no time that comes/],
])('%j is refused', (timing, message) => {
  expect(() => requiredSchedule(timing, Date.now())).toThrow(message)
})

test.each<[Timing, string]>([
  [{ cronExpr: '0 9 * * 1-5' }, 'At 09:00, Monday through Friday'],
  [{ interval: 2, intervalUnit: 'weekly' }, 'Every 2 weeks on Friday at 09:00'],
  [{ relativeDelayMinutes: 90 }, 'Once, on 1 January 2027 at 10:30'],
])('%j is said as "%s"', (timing, words) => {
  vi.stubEnv('TZ', 'UTC')
  expect(describeSchedule(requiredSchedule(timing, Date.parse('2027-01-01T09:00Z')))).toBe(words)
})
