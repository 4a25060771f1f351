import fc from 'fast-check'
import { expect, test } from 'vitest'
import { MOST_ROWS, PAGE_ROWS, type RowWindow, windowOf, withLive, withNewer, withOlder } from './row-window'

type Row = { seq: number; live?: boolean }

test('a window is always a bounded stretch of the filtered journal, and knows what lies beyond it', () => {
  const pace = fc.constantFrom('following', 'reading', 'paused')
  const step = fc.oneof(fc.constantFrom('older', 'newer'), fc.record({ more: fc.integer({ min: 1, max: 1500 }), pace }))
  const property = fc.property(fc.nat(5000), fc.array(step, { maxLength: 15 }), (initial, steps) => {
    const belongs = ({ seq }: Row) => seq % 3 > 0
    const journal: Row[] = Array.from({ length: initial }, (_, index) => ({ seq: index + 1 }))
    const page = (keep: (row: Row) => boolean) => journal.filter(belongs).filter(keep)
    let window = windowOf(page(Boolean).slice(-PAGE_ROWS).reverse(), false)
    for (const next of steps) {
      const [first, last] = [window.rows[0]?.seq ?? 0, window.rows.at(-1)?.seq ?? 0]
      if (next === 'older')
        window = withOlder(
          window,
          page(({ seq }) => seq < first)
            .slice(-PAGE_ROWS)
            .reverse(),
        )
      else if (next === 'newer')
        window = withNewer(
          window,
          page(({ seq }) => seq > last)
            .slice(0, PAGE_ROWS)
            .reverse(),
        )
      else {
        const rows = Array.from({ length: next.more }, (_, index) => ({ seq: journal.length + index + 1 }))
        journal.push(...rows)
        window = withLive(window, rows, belongs, next.pace)
      }
      const all = page(Boolean)
      const start = Math.max(0, all.indexOf(window.rows[0]))
      expect(window.rows.length).toBeLessThanOrEqual(MOST_ROWS)
      expect(window.rows.every((row, index) => row === all[start + index])).toBe(true)
      if (start > 0) expect(window.hasOlder).toBe(true)
      if (start + window.rows.length < all.length) expect(window.hasNewer).toBe(true)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 60 })
})

test('a row that stops matching leaves, but stays with its new state while the view is paused', () => {
  const window: RowWindow<Row> = windowOf([{ seq: 1, live: true }], false)
  const ended = [{ seq: 1, live: false }]
  const isLive = (row: Row) => row.live === true
  expect(withLive(window, ended, isLive, 'following').rows).toEqual([])
  expect(withLive(window, ended, isLive, 'paused').rows).toEqual(ended)
})
