import { expect, test } from 'vitest'
import { isSequence, numberOf } from './numbered-files'

test.each([
  ['0008_totals.sql', '8'],
  ['8-totals.md', '8'],
  ['0008_2fa.up.sql', '8'],
  ['V1.2__totals.sql', '1.2'],
  ['2026_01_31_120000_totals.php', '2026_01_31_120000'],
  ['2026-01-31-release.md', undefined],
  ['2fa.ts', undefined],
])('%s has the number %s', (name, number) => {
  expect(numberOf(name)).toBe(number)
})

test('a folder is a sequence if most of its steps have a number of their own', () => {
  expect(isSequence([])).toBe(true)
  expect(isSequence(['__init__.py', 'README.md', '1_a.up.sql', '1_a.down.sql', '2_b.up.sql', '2_b.down.sql'])).toBe(
    true,
  )
  expect(isSequence(['404.html', 'about.html', 'shop.html'])).toBe(false)
  expect(isSequence(['2025-plan.md', '2025-report.md', '2026-plan.md', '2026-report.md'])).toBe(false)
})
