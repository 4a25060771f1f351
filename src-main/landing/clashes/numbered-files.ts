import { groupBy } from '@shared/group-by'

// A stamp such as 2026_01_31_120000 is one number, and so is a version such as V1.2.
const NUMBERED = /^[Vv]?(\d{4}([-_])\d\d\2\d\d(?:[-_]\d+)?|\d+(?:\.\d+)*)(?:[-_ ]|\.(?!\d))/
const DATE = /^(\d{4}[-_]\d\d[-_]\d\d|(19|20)\d\d[01]\d[0-3]\d)$/
const HELPERS = /^([._]|readme|index\.|meta$)/i

/** The place in a sequence that a file's name begins with. A day has room for many files, so a date is none. */
export function numberOf(name: string): string | undefined {
  const number = NUMBERED.exec(name)?.[1]
  return number === undefined || DATE.test(number) ? undefined : number.replace(/^0+(?=\d)/, '')
}

/** `0008_logs.up.sql` and `0008_logs.down.sql` are one step. */
export function stepOf(name: string): string {
  return name.replace(/(\.[a-z]\w*)+$/i, '')
}

/** Whether most of a folder's entries are numbered, and most of the numbers are used once. A new folder may be one. */
export function isSequence(entries: readonly string[]): boolean {
  const steps = [...new Set(entries.filter((name) => !HELPERS.test(name)).map(stepOf))]
  const numbered = steps.filter((step) => numberOf(`${step}.x`) !== undefined)
  const numbers = groupBy(numbered, (step) => numberOf(`${step}.x`)).size
  return numbered.length * 2 >= steps.length && numbers * 4 >= numbered.length * 3
}
