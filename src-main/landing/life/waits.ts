import { type WaitReason, waitReasonSchema } from '@shared/changesets'
import type { Signal } from '@shared/signal'
import { touchedSince } from '../../base/git/files'
import { isOwnersFile } from '../../projects/review/owners'
import type { Changeset } from '../changesets/changeset'
import { hasOutdatedWait, isOnItsWay } from '../changesets/succession'
import type { Needs } from '../parts'
import type { Setback } from './transition'

// A look reads only a few file times, and only while something is held.
const LOOK_MS = 300

type WaitParts = Needs<'pause' | 'settings' | 'changesets' | 'intents' | 'queue' | 'life'>

interface Wait {
  /** For a wait that holds every land: the reason, while it does. */
  holdsAll?: () => string | false
  /** Signals that send the waiting changesets through the queue again. */
  releasedBy: Pick<Signal<unknown>, 'listen'>[]
  /** Whether a land releases them too. */
  isReleasedByLand?: (landed: Changeset) => boolean
}

/** What each wait is for, and what ends it. A new reason is a word in `waitReasonSchema` and a row here. */
function waitTable({ pause, settings }: WaitParts): Record<WaitReason, Wait> {
  return {
    pause: { holdsAll: () => pause.paused && 'The operator has paused all lands.', releasedBy: [pause.resumed] },
    trust: {
      holdsAll: () => settings.awaitsTrust() && 'The operator has not trusted swarmdeck.yaml yet.',
      releasedBy: [settings.changed],
    },
    // An approval releases its own changeset.
    review: { releasedBy: [settings.changed], isReleasedByLand: ({ files }) => files.some(isOwnersFile) },
    // The changeset stays in the queue while gates run.
    checks: { releasedBy: [] },
    // Each changeset has its own files to `watch`.
    checkout: { releasedBy: [] },
  }
}

/** Sends a changeset that waits through the queue again, when what it waits for may have cleared. */
export class Waits {
  readonly #table: Record<WaitReason, Wait>
  readonly #watched = new Map<string, { files: readonly string[]; since: number }>()
  #timer: NodeJS.Timeout | undefined

  constructor(private readonly parts: WaitParts) {
    this.#table = waitTable(parts)
    const { changesets, life } = parts
    for (const reason of waitReasonSchema.options) {
      const { releasedBy, isReleasedByLand } = this.#table[reason]
      const releaseAll = (): void => changesets.open().forEach(({ id }) => this.release(id, reason))
      for (const signal of releasedBy) signal.listen(releaseAll)
      if (isReleasedByLand)
        life.changed.listen((one) => one.outcome.status === 'landed' && isReleasedByLand(one) && releaseAll())
    }
    life.changed.listen(({ agent }) => {
      for (const { id } of changesets.openOf(agent).filter(({ outcome }) => outcome.behind !== undefined))
        this.#resubmitIf(id, (follower) => hasOutdatedWait(follower, changesets.openOf(agent)))
    })
  }

  /** Goes on with what the last host left. An interrupted publish is settled by the first batch on its branch. */
  start(): void {
    const { changesets, life, intents, queue } = this.parts
    for (const changeset of changesets.open()) {
      if (!['queued', 'failed'].includes(changeset.outcome.status)) life.countFiles(changeset)
      if (isOnItsWay(changeset) || intents.isInDoubt(changeset.id)) queue.submit(changeset.id)
    }
  }

  /** What holds every land at present. */
  ofAll(): Setback | undefined {
    for (const waiting_for of waitReasonSchema.options) {
      const reason = this.#table[waiting_for].holdsAll?.()
      if (reason) return { status: 'waiting', waiting_for, reason }
    }
    return undefined
  }

  release(id: string, reason: WaitReason): void {
    this.#resubmitIf(id, ({ outcome }) => outcome.waiting_for === reason)
  }

  /** Releases a wait on a checkout once one of `files` is touched. `since` is a time before they were looked at. */
  watch(id: string, files: readonly string[], since: number): void {
    this.#watched.set(id, { files, since })
    this.#timer ??= setInterval(() => this.#look(), LOOK_MS).unref()
  }

  close(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
  }

  #look(): void {
    for (const [id, { files, since }] of this.#watched) {
      const isHeld = this.parts.changesets.findOpen(id)?.outcome.waiting_for === 'checkout'
      if (isHeld && files.length > 0 && !files.some((file) => mayHaveChanged(file, since))) continue
      this.#watched.delete(id)
      if (isHeld) this.parts.queue.submit(id)
    }
    if (this.#watched.size === 0) this.close()
  }

  /** If the changeset is in the queue now, this is decided when that pass ends. */
  #resubmitIf(id: string, isDue: (changeset: Changeset) => boolean): void {
    const { changesets, queue } = this.parts
    const decide = (): void => {
      const changeset = changesets.findOpen(id)
      if (changeset && isDue(changeset)) queue.submit(id)
    }
    const ticket = queue.ticketOf(id)
    if (ticket) void ticket.finished.then(decide)
    else decide()
  }
}

function mayHaveChanged(file: string, since: number): boolean {
  try {
    return touchedSince(file, since)
  } catch {
    // The next try meets the same error, and reports it.
    return true
  }
}
