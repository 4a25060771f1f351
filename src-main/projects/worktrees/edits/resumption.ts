import { setTimeout as rest } from 'node:timers/promises'
import { Upkeep } from '../../../base/async/upkeep'
import { within } from '../../../base/async/waits'
import type { Log } from '../../../base/process/log'
import type { Session } from '../../../coordination/sessions/session'
import type { WorktreeEdits } from './worktree-edits'

// The host sets up one watch while git scans the worktree before it.
const AT_ONCE = 2
// A worktree that is busy, or on a slow disk, holds up the others no longer than this.
const PATIENCE_MS = 5000
const GLANCE_MS = 150
// Files times worktrees, so that a round of glances takes some tens of milliseconds.
const MAX_GLANCES = 4000

const byLatestCall = (a: Session, b: Session): number => b.activeAt - a.activeAt

/**
 * Takes up the worktrees that a host finds at its start. Watching and scanning them all can take many seconds, so those
 * whose agents have called last go first. Meanwhile the rest are looked at for the files in which a conflict can arise.
 */
export class Resumption {
  readonly #waiting: WorktreeEdits[]
  readonly #unseen: Set<WorktreeEdits>
  readonly #glances: Upkeep

  constructor(
    log: Log,
    found: readonly WorktreeEdits[],
    private readonly liveSessions: () => Iterable<Session>,
  ) {
    this.#waiting = [...found]
    this.#unseen = new Set(found)
    this.#glances = new Upkeep(log, 'The worktrees could not be looked at.', (closing) => this.#glance(closing))
  }

  start(): void {
    for (let place = 0; place < AT_ONCE; place++) void this.#takeUp()
    void this.#glances.run()
  }

  close(): Promise<void> {
    this.#waiting.length = 0
    return this.#glances.close()
  }

  async #takeUp(): Promise<void> {
    for (;;) {
      const next = this.#waiting.sort((a, b) => byLatestCall(a.session, b.session)).shift()
      if (!next) return
      await within(
        next.watch().then(() => this.#unseen.delete(next)),
        PATIENCE_MS,
      )
    }
  }

  async #glance(closing: AbortSignal): Promise<void> {
    while (this.#unseen.size > 0 && !closing.aborted) {
      const edited = new Set([...this.liveSessions()].toSorted(byLatestCall).flatMap((session) => session.edited))
      const files = [...edited].slice(0, Math.ceil(MAX_GLANCES / this.#unseen.size))
      await Promise.all([...this.#unseen].map((edits) => edits.glance(files)))
      await rest(GLANCE_MS, undefined, { ref: false, signal: closing }).catch(() => {})
    }
  }
}
