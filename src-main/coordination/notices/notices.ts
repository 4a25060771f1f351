import type { Cause } from '@shared/events'
import { type Notice, rankOf } from '@shared/notices'
import { canStop, CROWD, noticeOf, type Overlap, rankOfOverlap } from '../overlaps/overlap'
import { isNews, isUnseenStop, type Seen } from '../overlaps/stop-rule'
import type { Session } from '../sessions/session'
import type { Mailbox } from './mailbox'
import type { OverlapFinder } from './overlap-finder'
import type { SeenBook, Telling } from './seen'

const NOTICES_PER_RESULT = 3

export interface Occasion {
  agent: string
  session: Session | undefined
  cause: Cause
  /** Notices that the answer holds already. */
  carried: readonly Notice[]
  /** Notices that ride beyond the usual three. */
  mustTell: readonly Notice[]
  /** Lands that this call moved the session's base past. */
  passed: readonly Overlap[]
  /** The messages after the first wait for a later result, unless all fit in this many bytes. */
  mailBytes?: number
}

/** The notices that ride on one result. */
export interface Riders {
  notices: Notice[]
  /** Call once the result has been sent whole. `cut` says that what it carried may have been left out. */
  delivered(cut: boolean): void
}

/** Decides which notices ride on a result, and notes them as shown once it has been sent. */
export class Notices {
  readonly #finder: OverlapFinder
  readonly #seen: SeenBook
  readonly #mailbox: Mailbox
  readonly #standsFor = new WeakMap<Notice, readonly Overlap[]>()

  constructor(finder: OverlapFinder, seen: SeenBook, mailbox: Mailbox) {
    this.#finder = finder
    this.#seen = seen
    this.#mailbox = mailbox
  }

  /** Notices for an answer to hold. They count as shown when these objects come back as `carried` or `mustTell`. */
  describe(session: Session | undefined, overlaps: readonly Overlap[]): Notice[] {
    if (overlaps.length === 0) return []
    return tellingsOf(overlaps, session && this.#seen.of(session)).map((telling) => {
      this.#standsFor.set(telling.notice, telling.overlaps)
      return telling.notice
    })
  }

  /** What a session has not been told yet, the most urgent first. */
  async #news(session: Session): Promise<Overlap[]> {
    return this.untold(session, await this.#finder.ofSession(session, session.noticeLevel === 'near'))
  }

  /** The lands since `bases` that a session has not been told of. Once its base has moved, no later look finds them. */
  async landsSince(session: Session, bases: Session['bases']): Promise<Overlap[]> {
    return this.untold(session, await this.#finder.landedSince(session, bases))
  }

  /** Those of `overlaps` that are news to a session. */
  untold(session: Session, overlaps: Overlap[]): Overlap[] {
    if (overlaps.length === 0) return overlaps
    const lowest = rankOf(session.noticeLevel ?? 'same_file')
    const seen = this.#seen.of(session)
    return overlaps.filter((overlap) => rankOfOverlap(overlap) >= lowest && isNews(seen, overlap))
  }

  async forResult({
    agent,
    session,
    cause,
    carried,
    mustTell,
    passed,
    mailBytes = Infinity,
  }: Occasion): Promise<Riders> {
    const [held, forced] = [this.#tellings(carried), this.#tellings(mustTell)]
    const told = new Map([...held, ...forced].flatMap(({ overlaps }) => overlaps).map((one) => [one.subject, one]))
    const isRepeat = (overlap: Overlap): boolean => {
      const other = told.get(overlap.subject)
      return other !== undefined && (canStop(other) || !canStop(overlap))
    }
    const current = session && !session.ended ? await this.#news(session) : []
    // No later look finds the lands that the base has moved past, so they are told first.
    const news = [...passed, ...current.filter(({ subject }) => !passed.some((one) => one.subject === subject))].filter(
      (overlap) => !isRepeat(overlap),
    )
    const letters = this.#mailbox
      .unread(agent)
      .toSorted((a, b) => Number(b.notice.from_operator ?? false) - Number(a.notice.from_operator ?? false))
      .slice(0, NOTICES_PER_RESULT)
    while (letters.length > 1 && Buffer.byteLength(JSON.stringify(letters)) > mailBytes) letters.pop()
    const mail = letters.map(({ notice }) => ({ notice, overlaps: [] }))
    const tellings = news.length > 0 ? tellingsOf(news, session && this.#seen.of(session)) : []
    const usual = tellings.slice(0, NOTICES_PER_RESULT - mail.length)
    const riding = [...mail, ...forced, ...usual].toSorted((a, b) => rankOf(b.notice.level) - rankOf(a.notice.level))
    return {
      notices: riding.map(({ notice }) => notice),
      delivered: (cut) => {
        this.#mailbox.remove(letters)
        if (!session || (riding.length === 0 && held.length === 0)) return
        const seen = this.#seen.of(session)
        const isFresh = ({ overlaps }: Telling): boolean => overlaps.some((overlap) => isNews(seen, overlap))
        this.#seen.record(
          session,
          [...mail, ...[...usual, ...(cut ? [] : [...forced, ...held])].filter(isFresh)],
          cause,
        )
      },
    }
  }

  #tellings(notices: readonly Notice[]): Telling[] {
    return notices.map((notice) => ({ notice, overlaps: this.#standsFor.get(notice) ?? [] }))
  }
}

/** A notice for each overlap, in their order. A crowd of duplicates becomes a single notice. */
function tellingsOf(overlaps: readonly Overlap[], seen: Seen = new Map()): Telling[] {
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
