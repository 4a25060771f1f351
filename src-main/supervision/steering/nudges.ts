import { LRUCache } from 'lru-cache'
import type { ChangesetStatus, WaitReason } from '@shared/changesets'

/** How often an agent is told to go on while its work stays as it is. */
export const MAX_FOR_SAME_STATE = 2
/** How often an agent is woken or told to go on, in all, until a person next turns to it. */
export const MAX_NUDGES = 12

/** What an agent has in hand. */
export interface Work {
  /** Files that differ in its worktree. */
  edited: readonly string[]
  /** What those edits were made to. After a land, edits to the same files are new work. */
  base?: string
  /** Its open changesets, and those that have landed while its worktree is still to follow. */
  changesets: readonly { id: string; revision: number; status: ChangesetStatus; waitingFor?: WaitReason }[]
}

/** Work that will not land unless its agent acts. */
export interface LooseEnd {
  /** Equal for as long as the work stands as it does. */
  state: string
  /** For the operator. */
  evidence: string
  /** For the model. */
  text: string
}

const MENDING: Partial<Record<ChangesetStatus, [what: string, mend: string]>> = {
  stopped: ['was stopped by an overlap', 'Look at the other work, and then land again'],
  conflict: ['has a conflict', 'Call task_sync, resolve the conflict, and land again'],
  failed_checks: ['failed its checks', 'Mend the cause, and land again'],
  failed: ['could not land', 'Mend the cause, and land again'],
}
const WAY_OUT = 'If the operator told you not to land, or you need the operator, say so and end your turn.'

export function looseEndOf({ edited, base, changesets }: Work): LooseEnd | undefined {
  for (const { id, revision, status } of changesets) {
    const [what, mend] = MENDING[status] ?? []
    if (what === undefined) continue
    return {
      state: `${id} ${revision} ${status}`,
      evidence: `Its changeset ${what}, and it has not mended that`,
      text: `Your changeset ${id} ${what}; changeset_status has the details. ${mend} with commit_and_land. ${WAY_OUT}`,
    }
  }
  if (changesets.length > 0 || edited.length === 0) return undefined
  const files = edited.length === 1 ? '1 file' : `${edited.length} files`
  return {
    state: [base, ...edited.toSorted()].join('\0'),
    evidence: `It has stopped with edits to ${files} that have not landed`,
    text: `Your edits to ${files} have not landed. When the work is finished, land it with commit_and_land. ${WAY_OUT}`,
  }
}

/** Whether an outcome will come with nobody having to look at the work. */
export function isLandingByItself({ changesets }: Work): boolean {
  return changesets.some(
    ({ status, waitingFor }) => status === 'queued' || waitingFor === 'checks' || waitingFor === 'pause',
  )
}

/** Counts what the host makes an agent do, so that no agent is kept going for ever. */
export class Nudges {
  #inAll = 0
  readonly #byState = new LRUCache<string, number>({ max: MAX_NUDGES })

  /** Takes one nudge, if any is left: for a loose end in this `state`, or else for news. */
  take(state?: string): boolean {
    const same = state === undefined ? 0 : (this.#byState.get(state) ?? 0)
    if (this.#inAll >= MAX_NUDGES || same >= MAX_FOR_SAME_STATE) return false
    this.#inAll++
    if (state !== undefined) this.#byState.set(state, same + 1)
    return true
  }

  /** A person has written to the agent. What it was told twice about its work is still not repeated. */
  renew(): void {
    this.#inAll = 0
  }
}
