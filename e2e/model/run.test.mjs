import { expect, test } from 'vitest'
import { runModel } from './run.mjs'

test('500 random steps lose and undo no work', { timeout: 600_000 }, async () => {
  const { figures, reports } = await runModel({ seed: 1, steps: 500 })
  expect(reports.join('\n\n')).toBe('')
  expect(figures.lands).toBeGreaterThan(20)
})
