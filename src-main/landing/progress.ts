import type { WaitReason } from '@shared/changesets'
import { type Cause, HOST } from '@shared/events'
import type { Call, Caller } from '../base/calls/call'
import type { Sessions } from '../coordination/sessions/sessions'
import type { Changeset } from './changesets/changeset'
import { Changesets } from './changesets/changesets'
import { hasOutdatedWait, isOnItsWay } from './changesets/succession'
import { Intents } from './publish/intents'
import { Outcomes } from './queue/outcomes'
import { LandingQueue } from './queue/queue'
import { WorktreeLands } from './worktree/worktree-lands'

// Short of the 50 s after which a call answers `running`.
export const MAX_WAIT_S = 45

interface ProgressParts {
  sessions: Sessions
  changesets: Changesets
  intents: Intents
  outcomes: Outcomes
  queue: LandingQueue
  worktreeLands: WorktreeLands
}

/** Sends waiting changesets through the queue again, and lets callers wait for a changeset's outcome. */
export class Progress {
  readonly #parts: ProgressParts

  constructor(parts: ProgressParts) {
    this.#parts = parts
  }

  /** Goes on with what the last host left. An interrupted publish is settled by the first batch on its branch. */
  start(): void {
    const { sessions } = this.#parts
    const interrupted = [...this.#parts.intents.abandoned]
      .flatMap(({ moves }) => moves)
      .flatMap(({ members }) => members)
    const inDoubt = new Set(interrupted.map((member) => member.changeset))
    for (const changeset of this.#parts.changesets.open()) {
      const { status } = changeset.outcome
      const session = sessions.findLive(changeset.session ?? '')
      if (session && status !== 'queued' && status !== 'failed')
        sessions.setPending(session, changeset.id, changeset.files)
      if (isOnItsWay(changeset) || inDoubt.has(changeset.id)) this.resubmit(changeset)
    }
  }

  /** Sends the changesets that wait for `reason` through the queue again. */
  release(reason: WaitReason, among = this.#parts.changesets.open()): void {
    for (const changeset of among) this.#resubmitIf(changeset, () => changeset.outcome.waiting_for === reason)
  }

  /** Resolves when its pass through the queue is over, at the latest after 45 s. A cancel ends the wait alone. */
  async passed(changeset: Changeset, signal?: AbortSignal): Promise<void> {
    await waitUntil(MAX_WAIT_S, signal, async () => {
      for (let ticket = this.#parts.queue.ticketOf(changeset); ticket; ticket = this.#parts.queue.ticketOf(changeset))
        await ticket.finished
      await this.#parts.worktreeLands.followed(changeset)
    })
  }

  /** The same for the agent's own call, which tells it the outcome. */
  answered(changeset: Changeset, { replay }: Caller, call: Call): Promise<void> {
    const pass = (): Promise<void> => this.passed(changeset, call.signal)
    return replay ? pass() : this.#parts.outcomes.heardDuring(changeset, pass)
  }

  /** Resolves when it no longer waits, at the latest after `seconds`. */
  async decided(changeset: Changeset, seconds: number, signal: AbortSignal): Promise<void> {
    const over = new AbortController()
    await waitUntil(seconds, signal, async () => {
      while (!over.signal.aborted && isOnItsWay(changeset)) await this.#parts.outcomes.changed.next(over.signal)
      await this.#parts.worktreeLands.followed(changeset)
    }).finally(() => over.abort('over'))
  }

  /** Looks again at each changeset of an agent that waits behind another. */
  releaseFollowers(agent: string): void {
    for (const follower of this.#parts.changesets.openOf(agent).filter(({ outcome }) => outcome.behind !== undefined)) {
      const isDue = (): boolean => hasOutdatedWait(follower, this.#parts.changesets.openOf(agent))
      // An outcome is told inside its transaction.
      queueMicrotask(() => this.#resubmitIf(follower, isDue))
    }
  }

  /** If the changeset is in the queue now, this is decided when that pass ends. */
  #resubmitIf(changeset: Changeset, isDue: () => boolean): void {
    const again = (): void => {
      if (isDue()) this.resubmit(changeset)
    }
    const ticket = this.#parts.queue.ticketOf(changeset)
    if (ticket) void ticket.finished.then(again)
    else again()
  }

  resubmit(changeset: Changeset): void {
    this.#parts.queue.submit(changeset, causeOf(changeset))
  }
}

export function causeOf({ call }: Changeset): Cause {
  return { actor: HOST, call }
}

async function waitUntil(seconds: number, signal: AbortSignal | undefined, wait: () => Promise<void>): Promise<void> {
  if (signal?.aborted) return
  let giveUp = (): void => {}
  const givenUp = new Promise<void>((resolve) => (giveUp = resolve))
  const timer = setTimeout(giveUp, seconds * 1000)
  signal?.addEventListener('abort', giveUp)
  await Promise.race([wait(), givenUp])
  clearTimeout(timer)
  signal?.removeEventListener('abort', giveUp)
}
