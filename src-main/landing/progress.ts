import { setImmediate as nextTurn } from 'node:timers/promises'
import { commentersOf } from '@shared/reviews'
import { within } from '../base/async/waits'
import type { Letter } from '../coordination/notices/mailbox'
import type { Changeset } from './changesets/changeset'
import { isOnItsWay } from './changesets/succession'
import type { Needs } from './parts'

// Short of the 50 s after which a call answers `running`.
export const MAX_WAIT_S = 45

type ProgressParts = Needs<
  'coordination' | 'changesets' | 'life' | 'queue' | 'worktreeLands' | 'forgeMirror' | 'verdicts'
>

/** Lets a caller wait for a changeset's outcome, and answers with the record as it is then. A cancel ends the wait alone. */
export class Progress {
  constructor(private readonly parts: ProgressParts) {}

  /** Waits until the changeset's pass through the queue is over, for 45 s at most. */
  passed(changeset: Changeset, signal?: AbortSignal): Promise<Changeset> {
    const { queue } = this.parts
    return this.#wait(changeset, MAX_WAIT_S, signal, () => queue.ticketOf(changeset.id)?.finished)
  }

  /** `passed` for the agent's own call. The answer carries the outcome, so no message is sent. */
  answered(changeset: Changeset, signal?: AbortSignal): Promise<Changeset> {
    return this.parts.life.heardDuring(changeset.id, () => this.passed(changeset, signal))
  }

  /** Waits until the changeset is neither queued nor waiting, or has a comment that is news, for `seconds` at most. */
  decided(changeset: Changeset, asker: string, seconds: number, signal: AbortSignal): Promise<Changeset> {
    const { coordination, changesets, life, verdicts } = this.parts
    const over = new AbortController()
    const commenters = commentersOf(changeset)
    const isComment = ({ notice }: Letter): boolean =>
      notice.changeset === changeset.id && commenters.includes(notice.agent ?? '')
    if (coordination.mailbox.unread(asker).some(isComment)) over.abort('comment')
    const stopListening = verdicts.commented.listen((id) => id === changeset.id && over.abort('comment'))
    return this.#wait(changeset, seconds, signal, () => {
      const open = changesets.findOpen(changeset.id)
      return open && isOnItsWay(open) && !over.signal.aborted ? life.changed.next(over.signal) : undefined
    }).finally(() => {
      stopListening()
      over.abort('over')
    })
  }

  /** Awaits what `next` returns until it returns nothing, and then waits for the worktree and the pull request to follow a land. */
  async #wait(
    changeset: Changeset,
    seconds: number,
    signal: AbortSignal | undefined,
    next: () => Promise<void> | undefined,
  ): Promise<Changeset> {
    const wait = async (): Promise<void> => {
      for (let step = next(); step; step = next()) await step
      // The next batch reaches git first, and the answers of this one are written while git works.
      await nextTurn()
      await this.parts.worktreeLands.followed(changeset)
      await this.parts.forgeMirror.published(this.parts.changesets.get(changeset.id))
    }
    await within(wait(), seconds * 1000, signal)
    return this.parts.changesets.get(changeset.id)
  }
}
