import { expect, test } from 'vitest'
import { numberProblem, runsOf, runWarnings, wakeWarning, zonedMoment } from './words'

const automation = (more) => ({ lifecycleStatus: 'active', recurring: true, runCount: 0, ...more })

test('a run by hand is warned of if it is the last, or if everything is paused', () => {
  const warned = (more, paused = false) => runWarnings(automation(more), paused).join()
  expect(warned({ recurring: false })).toContain('only run')
  expect(warned({ maxRuns: 3, runCount: 2 })).toContain('last run')
  expect(warned({}, true)).toContain('Everything is paused')
  for (const more of [{}, { maxRuns: 3, runCount: 1 }, { recurring: false, lifecycleStatus: 'completed' }])
    expect(warned(more)).toBe('')
})

test('an edit is warned of if it makes an automation active again', () => {
  const warned = (lifecycleStatus, edit) =>
    wakeWarning(automation({ lifecycleStatus, runCount: 2, maxRuns: 2 }), { retimed: false, maxRuns: 2, ...edit })
  expect(warned('paused', { retimed: true })).toContain('is paused. Saving other times')
  for (const maxRuns of [3, 0]) expect(warned('completed', { maxRuns })).toContain('Allowing more runs')
  for (const [status, edit] of [
    ['active', { retimed: true }],
    ['paused', { maxRuns: 3 }],
    ['completed', {}],
    ['completed', { maxRuns: 1 }],
  ])
    expect(warned(status, edit)).toBeUndefined()
})

test('runs beyond the limit are not counted as a share of it', () => {
  expect([1, 2].map((runCount) => runsOf(automation({ runCount, maxRuns: 1 })))).toEqual([
    '1 of 1',
    '2, with a limit of 1',
  ])
})

test('a number out of range gets a sentence', () => {
  for (const text of ['', '0', '-1', '61', 'x'])
    expect(numberProblem(text, 60)).toBe('Give a number above 0, and at most 60.')
  expect([numberProblem('0.5', 60), numberProblem('0.5', 60, { whole: true })]).toEqual([
    undefined,
    'Give a whole number from 1 to 60.',
  ])
})

test("a moment is given in the host's zone, and names it", () => {
  expect(zonedMoment(Date.UTC(2030, 0, 1, 0, 30), 'Asia/Tokyo')).toMatch(/09.30.*(\+9|JST)/)
})
