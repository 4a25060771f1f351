export interface Numbered {
  seq: number
}

/** A stretch of a journal with no gaps, oldest first. However long the journal, the window holds no more than this. */
export interface RowWindow<Row> {
  rows: readonly Row[]
  hasOlder: boolean
  hasNewer: boolean
}

export const MOST_ROWS = 2000
export const PAGE_ROWS = 300

/** `page` is newest first, as the host lists it. */
export function windowOf<Row>(page: readonly Row[], hasNewer: boolean): RowWindow<Row> {
  return { rows: page.toReversed(), hasOlder: page.length >= PAGE_ROWS, hasNewer }
}

export function withOlder<Row>(window: RowWindow<Row>, page: readonly Row[]): RowWindow<Row> {
  const rows = [...page.toReversed(), ...window.rows]
  const hasNewer = window.hasNewer || rows.length > MOST_ROWS
  return { rows: rows.slice(0, MOST_ROWS), hasOlder: page.length >= PAGE_ROWS, hasNewer }
}

export function withNewer<Row>(window: RowWindow<Row>, page: readonly Row[]): RowWindow<Row> {
  const rows = [...window.rows, ...page.toReversed()]
  const hasOlder = window.hasOlder || rows.length > MOST_ROWS
  return { rows: rows.slice(-MOST_ROWS), hasOlder, hasNewer: page.length >= PAGE_ROWS }
}

/** While `following`, new rows push old ones out; while `reading`, they come until it is full; while `paused`, none do. */
export type Pace = 'following' | 'reading' | 'paused'

/** Takes in rows that began or changed. A row that no longer `belongs` leaves, unless the view is paused. */
export function withLive<Row extends Numbered>(
  window: RowWindow<Row>,
  changed: readonly Row[],
  belongs: (row: Row) => boolean,
  pace: Pace,
): RowWindow<Row> {
  const first = window.hasOlder ? (window.rows[0]?.seq ?? 0) : 0
  const last = window.rows.at(-1)?.seq ?? 0
  const bySeq = new Map(window.rows.map((row) => [row.seq, row]))
  let { hasNewer } = window
  for (const row of changed) {
    if (pace === 'paused') {
      if (bySeq.has(row.seq)) bySeq.set(row.seq, row)
      else hasNewer ||= belongs(row)
    } else if (!belongs(row)) bySeq.delete(row.seq)
    else if (row.seq >= first && (row.seq <= last || !hasNewer)) bySeq.set(row.seq, row)
  }
  const rows = [...bySeq.values()].sort((a, b) => a.seq - b.seq)
  if (rows.length <= MOST_ROWS) return { rows, hasOlder: window.hasOlder, hasNewer }
  return pace === 'following'
    ? { rows: rows.slice(-MOST_ROWS), hasOlder: true, hasNewer }
    : { rows: rows.slice(0, MOST_ROWS), hasOlder: window.hasOlder, hasNewer: true }
}
