import type { Patch } from '@shared/api/swarm'
import { BY_HOST, type Cause, OPERATOR } from '@shared/events'
import { codeOf, Failure } from '@shared/failure'
import type { TaskRow } from '@shared/tasks'
import { joinPatches } from '../../base/git/diff-tree'
import type { Foundation } from '../../coordination/foundation'
import { type Changeset, isOpen } from '../../landing/changesets/changeset'
import { isOnItsWay } from '../../landing/changesets/succession'
import type { Needs } from '../../landing/parts'
import type { Leftovers } from '../../landing/worktree/leftovers'
import type { LiveEdits } from '../../projects/worktrees/edits/live-edits'
import { diffOnDisk } from '../../projects/worktrees/edits/session-diff'
import type { Restoration } from '../../projects/worktrees/restoration'
import type { Launches } from '../launching/launches'
import type { TaskBoard } from './board'
import type { TaskRecords } from './records'
import { TASK_CANCELLED } from './status'
import { type Task, wrongStatus } from './task'
import { leftBehind } from './work'

interface SettlementParts extends Foundation<'store' | 'log' | 'coordination'> {
  records: TaskRecords
  board: TaskBoard
  launches: Launches
  restoration: Restoration
  leftovers: Leftovers
  edits: LiveEdits
  landing: Needs<'intake' | 'decisions' | 'progress' | 'inspection'>
}

interface Wish {
  message?: string
  force?: boolean
}

/** What the operator does with a task's work: reads it, lands it or gives it up. */
export class Settlement {
  readonly #parts: SettlementParts
  /** The operator's lands that are under way, by task. */
  readonly #landing = new Map<string, { outcome: Promise<Changeset>; cancel: AbortController }>()

  constructor(parts: SettlementParts) {
    this.#parts = parts
    parts.board.changed.listen(({ task, status }) => {
      if (status !== 'landed') return
      const { outdated } = parts.board.workOf(parts.records.get(task))
      this.#discard(outdated, 'Its work went on in a later session, and has landed.', BY_HOST).catch((error: unknown) =>
        parts.log.error('An outdated changeset was not discarded.', error),
      )
    })
  }

  /** The work that has not landed. If there is none, the work that has, or else the last that was given up. */
  async diff(name: string): Promise<Patch> {
    const { board, coordination, landing } = this.#parts
    const { sessions, changesets, outdated } = board.workOf(board.task(name))
    const patches: Patch[] = []
    for (const { id, live, worktree, unlanded } of sessions) {
      const session = live ?? (unlanded.length > 0 ? coordination.sessions.find(id) : undefined)
      const patch = session && (await diffOnDisk(coordination.targets, session, worktree))
      if (patch?.diff) patches.push(patch)
    }
    const isOnDisk = (one: Changeset): boolean => one.source === 'worktree' && patches.length > 0
    const open = changesets.filter((one) => isOpen(one) && !outdated.includes(one) && !isOnDisk(one))
    const landed = changesets.filter(({ outcome }) => outcome.status === 'landed')
    const shown = patches.length + open.length > 0 ? open : landed.length > 0 ? landed : changesets.slice(-1)
    for (const changeset of shown) patches.push(await landing.inspection.diff(changeset))
    return joinPatches(patches)
  }

  /** Lands a task's work as it is now, in its agent's name, and answers after its pass through the queue. */
  land(name: string, wish: Wish, cause: Cause): Promise<Changeset> {
    const { id } = this.#parts.board.task(name)
    // A second request that waited its turn would send again what has been cancelled or has failed meanwhile.
    const first = this.#landing.get(id)
    if (first) return first.outcome.then((sent) => this.#pass(sent, wish.force, cause))
    const cancel = new AbortController()
    const outcome = this.#send(id, wish, cause, cancel.signal).finally(() => this.#landing.delete(id))
    this.#landing.set(id, { outcome, cancel })
    return outcome
  }

  /** Cancels all or none. Resolves when their programs have ended and their edits are saved. */
  async cancel(names: readonly string[], cause: Cause): Promise<TaskRow[]> {
    const { store, board, records } = this.#parts
    const rows = names.map((name) => board.row(name))
    const landed = rows.find(({ status }) => status === 'landed')
    if (landed) throw wrongStatus(landed, 'Revert its changeset to undo it.')
    store.transaction(() => {
      for (const task of rows.map((row) => records.get(row.task)))
        records.change(task, { cancelledAt: task.cancelledAt ?? Date.now(), turn: undefined })
    })
    for (const { task } of rows) this.#landing.get(task)?.cancel.abort()
    await Promise.all(rows.map(({ task }) => this.#windUp(task, cause)))
    return rows.map(({ task }) => board.row(task))
  }

  /** Completes the cancels that the last host's end cut off. */
  async recover(): Promise<void> {
    const cancelled = this.#parts.records.all().filter(({ cancelledAt }) => cancelledAt !== undefined)
    for (const task of cancelled) {
      const { launches, sessions, changesets } = this.#parts.board.workOf(task)
      const isLeft = launches.some(({ state }) => state !== 'exited') || sessions.some(({ live }) => live)
      if (isLeft || changesets.some(isOpen)) await this.#windUp(task.id, { actor: OPERATOR })
    }
  }

  /** The operator has seen that a task failed, or does without what is left of a task that has landed in part. */
  async dismiss(names: readonly string[], cause: Cause): Promise<TaskRow[]> {
    const { board, records } = this.#parts
    const rows = names.map((name) => board.row(name))
    const other = rows.find(({ status, actions }) => status !== 'failed' && !actions.includes('dismiss'))
    if (other)
      throw wrongStatus(
        other,
        'Only a task that has failed, or has landed in part, can be dismissed. Cancel any other.',
      )
    for (const { task: id, status } of rows) {
      if (status === 'failed') records.change({ id }, { dismissed: true })
      else await this.#doWithoutRest(records.get(id), cause)
    }
    return rows.map(({ task }) => board.row(task))
  }

  /** Resolves when it is known what a task's ended sessions have left. */
  async saved(task: Task | undefined): Promise<void> {
    await Promise.all(task?.sessions.map(({ session }) => this.#parts.leftovers.known(session)) ?? [])
  }

  async #send(id: string, wish: Wish, cause: Cause, cancelled: AbortSignal): Promise<Changeset> {
    const { board, records, restoration, edits, coordination, leftovers } = this.#parts
    await this.saved(records.get(id))
    for (const { live } of board.workOf(records.get(id)).sessions) if (live) await edits.refresh(live)
    const [task, row] = [records.get(id), board.row(id)]
    const work = board.workOf(task)
    const holder = work.sessions.findLast(({ live, unlanded }) => live && unlanded.length > 0) ?? leftBehind(work)
    // An agent that has gone may have sent this very work. Whatever else it left shows once that has landed.
    const isSent = !holder?.live && work.changesets.some(isOnItsWay)
    if (!holder || isSent) return this.#sendAgain(task, wish.force, cause)
    if (row.status === 'queued' || (!holder.live && row.status === 'working' && task.turn))
      throw wrongStatus(row, 'An agent is about to go on with its work. Cancel that first.')
    const session = holder.live ?? (await restoration.restore(holder.id, cause, { isForLand: true }))
    try {
      const request = { session: session.id, message: wish.message, done: session.unattended === true }
      const sent = await this.#parts.landing.intake.receive({ agent: session.agent, replay: false }, request, cause)
      // A land undoes an earlier cancel. A cancel that came meanwhile found no changeset to discard, so it is repeated.
      if (cancelled.aborted) await this.cancel([id], cause)
      else if (task.cancelledAt !== undefined) records.change(task, { cancelledAt: undefined })
      return await this.#pass(sent, wish.force, cause)
    } finally {
      if (!holder.live) coordination.sessions.end(session, cause)
      await leftovers.known(session.id)
    }
  }

  async #doWithoutRest(task: Task, cause: Cause): Promise<void> {
    const { board, records, launches, coordination } = this.#parts
    const { sessions, changesets } = board.workOf(task)
    records.change(task, { sessions: task.sessions.map((member) => ({ ...member, dismissed: true })) })
    const givingUp = launches.giveUp(task.launches.map(({ launch }) => launch))
    for (const { id } of sessions) if (coordination.sessions.findLive(id)) coordination.sessions.end({ id }, cause)
    await Promise.all([givingUp, this.#discard(changesets.filter(isOpen), 'Its task does without it.', cause)])
    await this.saved(task)
  }

  /** For a task with no edits on disk or saved. A second click gets the answer of the first. */
  async #sendAgain(task: Task, force: boolean | undefined, cause: Cause): Promise<Changeset> {
    const { changesets, outdated } = this.#parts.board.workOf(task)
    const open = changesets.findLast((one) => isOpen(one) && !outdated.includes(one))
    const landed = changesets.findLast(({ outcome }) => outcome.status === 'landed')
    if (open) await this.#parts.landing.decisions.retry(open, false, cause)
    if (open) return this.#pass(open, force, cause)
    if (landed) return landed
    throw new Failure('nothing_to_land', `“${task.title}” has no work that could land.`, {
      hint: 'Continue it, to start an agent on it.',
    })
  }

  async #pass(sent: Changeset, force: boolean | undefined, cause: Cause): Promise<Changeset> {
    const { progress, decisions } = this.#parts.landing
    const changeset = await progress.passed(sent)
    if (!force || changeset.outcome.status !== 'stopped') return changeset
    await decisions.force(changeset, cause)
    return progress.passed(changeset)
  }

  async #windUp(id: string, cause: Cause): Promise<void> {
    const { board, records, launches, coordination } = this.#parts
    const work = (): ReturnType<TaskBoard['workOf']> => board.workOf(records.get(id))
    const discard = (): Promise<void> => this.#discard(work().changesets.filter(isOpen), TASK_CANCELLED, cause)
    const running = work().launches.filter(({ state }) => state !== 'exited')
    await Promise.all([
      discard(),
      launches.stop(
        running.map(({ launch }) => launch),
        cause,
      ),
    ])
    // The operator has continued it meanwhile.
    if (records.get(id).cancelledAt === undefined) return
    await launches.giveUp(work().launches.map(({ launch }) => launch))
    for (const session of work().sessions.flatMap(({ live }) => live ?? [])) {
      coordination.sessions.end(session, cause)
      const text = `Your task is cancelled, and your session ${session.id} has ended. Stop working on it. Your edits are saved.`
      if (!session.unattended) coordination.mailbox.send(session.agent, text, cause)
    }
    // Its agent may have sent another before it was stopped.
    await discard()
    await this.saved(records.get(id))
  }

  async #discard(changesets: readonly Changeset[], reason: string, cause: Cause): Promise<void> {
    for (const changeset of changesets) {
      await this.#parts.landing.decisions.close(changeset, 'discarded', cause, reason).catch((error: unknown) => {
        // It was being published already.
        if (codeOf(error) !== 'wrong_status') throw error
      })
    }
  }
}
