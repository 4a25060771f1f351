import { touchedSince } from '../../base/git/files'
import { type Changeset } from '../changesets/changeset'
import type { Hold } from '../publish/hold'

// Only a few file times are read, and only while something is held.
const LOOK_MS = 300

/** Watches what holds changesets in a checkout, and sends each through the queue again when that may have cleared. */
export class Holds {
  readonly #retry: (changeset: Changeset) => void
  readonly #held = new Map<Changeset, { watch: readonly string[]; since: number }>()
  #timer: NodeJS.Timeout | undefined

  constructor(retry: (changeset: Changeset) => void) {
    this.#retry = retry
  }

  /** `since` is a time before the checkout was looked at. */
  add(changeset: Changeset, { watch }: Hold, since: number): void {
    this.#held.set(changeset, { watch, since })
    this.#timer ??= setInterval(() => this.#look(), LOOK_MS).unref()
  }

  close(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
  }

  #look(): void {
    for (const [changeset, { watch, since }] of this.#held) {
      const isHeld = changeset.outcome.waiting_for === 'checkout'
      if (isHeld && watch.length > 0 && !watch.some((file) => mayHaveChanged(file, since))) continue
      this.#held.delete(changeset)
      if (isHeld) this.#retry(changeset)
    }
    if (this.#held.size === 0) this.close()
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
