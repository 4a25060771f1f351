import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import type { Foundation } from '../../coordination/foundation'
import type { Session } from '../../coordination/sessions/session'
import { isOpen } from '../../landing/changesets/changeset'
import type { LiveEdits } from '../../projects/worktrees/edits/live-edits'
import { NOTHING_SAVED, type Restoration } from '../../projects/worktrees/restoration'
import { hasSavedEdits, savedRef } from '../../projects/worktrees/worktree'
import type { TaskBoard } from './board'
import type { TaskRecords } from './records'
import type { Settlement } from './settlement'
import { heldBackNote, leftBehind, type Work } from './work'

interface HandoverParts extends Foundation<'sessions'> {
  records: TaskRecords
  board: TaskBoard
  restoration: Restoration
  settlement: Settlement
  edits: LiveEdits
}

/** What earlier agents have left of a task. */
export interface Legacy {
  /** Edits that `takeUp` brings back. */
  saved?: { agent: string; ref?: string; files: readonly string[] }
  /** Tells of the changesets that were held back, and how to get their changes. */
  note?: string
}

/** Hands a task's saved work to an agent that comes by itself. `TaskQueue` does so for those that it starts. */
export class Handover {
  constructor(private readonly parts: HandoverParts) {}

  async legacyFor({ taskId, unattended }: Session): Promise<Legacy> {
    const isFirst = this.parts.records.find(taskId ?? '')?.sessions.length === 1
    if (isFirst && !unattended) return {}
    const work = await this.#workOf(taskId)
    const left = work && leftBehind(work)
    const ref = left?.worktree && hasSavedEdits(left.worktree) ? savedRef(left.id) : undefined
    return { saved: left && { agent: left.agent, ref, files: left.unlanded }, note: work && heldBackNote(work) }
  }

  /** The agent's session with the saved work. It replaces a session of that task in which the agent has done nothing. */
  async takeUp(key: string | undefined, heir: { agent: string; connection?: string }, cause: Cause): Promise<Session> {
    const { sessions, restoration, edits } = this.parts
    if (key === undefined) throw new Failure('invalid_arguments', 'With resume: true, give the task_key of the task.')
    const work = await this.#workOf(key)
    const left = work && leftBehind(work)
    const own = work?.sessions.find(({ agent, state }) => agent === heir.agent && state === 'attended')?.live
    // This call is a repeat, or the agent has never left.
    if (own && !left) return own
    if (!left) {
      const hint = 'Call task_start without resume to begin afresh.'
      throw new Failure(NOTHING_SAVED, `No task with the key ${JSON.stringify(key)} has saved work to take up.`, {
        hint,
      })
    }
    if (own) {
      await edits.refresh(own)
      const hasSent = work.changesets.some((one) => one.session === own.id && isOpen(one))
      if (hasSent || sessions.current(own).edited.length > 0) {
        const hint = 'Land it with done: true, and then call task_start with resume: true again.'
        throw new Failure('has_edits', `Your session ${own.id} has work of its own that has not landed.`, { hint })
      }
    }
    const session = await restoration.restore(left.id, cause, heir)
    if (own) sessions.end(own, cause)
    return session
  }

  /** Once it is known what its ended sessions have left. */
  async #workOf(name: string | undefined): Promise<Work | undefined> {
    const { records, board, settlement } = this.parts
    const task = records.find(name ?? '')
    await settlement.saved(task)
    return task && board.workOf(task)
  }
}
