import { expect, test } from 'vitest'
import { nextRuns } from './next-runs'

test('with no failure, all that waits gets one run', () => {
  expect(nextRuns(9, undefined, [{ size: 2 }], 3)).toEqual([{ size: 9 }])
  expect(nextRuns(9, undefined, [{ size: 9 }], 3)).toEqual([])
  expect(nextRuns(9, undefined, [{ size: 2 }], 0)).toEqual([])
})

test('the suspects of a failure are split as finely as there is room', () => {
  expect(nextRuns(20, 16, [{ size: 16 }], 3)).toEqual([{ size: 4 }, { size: 8 }, { size: 12 }])
  expect(nextRuns(20, 16, [{ size: 16 }, { size: 4 }], 1)).toEqual([{ size: 10 }])
  expect(nextRuns(20, 16, [{ size: 16 }], -1)).toEqual([])
})

test('room that is left goes to runs without one suspect each', () => {
  expect(nextRuns(9, 3, [{ size: 3 }, { size: 9, without: 2 }], 8)).toEqual([
    { size: 1 },
    { size: 2 },
    { size: 9, without: 1 },
    { size: 9, without: 0 },
  ])
  expect(nextRuns(2, 2, [{ size: 2 }], 8)).toEqual([{ size: 1 }, { size: 2, without: 0 }])
})
