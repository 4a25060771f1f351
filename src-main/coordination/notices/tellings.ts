import { CROWD, noticeOf, type Overlap } from '../overlaps/overlap'
import { isUnseenStop, type Seen } from '../overlaps/stop-rule'
import type { Telling } from './seen'

/** A notice for each overlap, in their order. A crowd of duplicates becomes one. */
export function tellingsOf(overlaps: readonly Overlap[], seen: Seen = new Map()): Telling[] {
  const tellings = overlaps.map((overlap) => ({
    notice: noticeOf(overlap, (reason) => isUnseenStop(seen, overlap, reason)),
    overlaps: [overlap],
  }))
  const duplicates = tellings.filter(({ notice }) => notice.level === 'possible_duplicate')
  const [first] = duplicates
  if (!first || duplicates.length <= CROWD) return tellings
  const { level, stops, by, untrusted } = first.notice
  const crowd = {
    notice: { level, stops, by, count: duplicates.length, untrusted },
    overlaps: duplicates.flatMap((telling) => telling.overlaps),
  }
  return tellings.flatMap((telling) => (telling === first ? [crowd] : telling.notice.level === level ? [] : [telling]))
}
