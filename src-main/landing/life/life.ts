import type { ChangesetStatus } from '@shared/changesets'
import { type Cause, HOST, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import { baseIn, type Session, titleOf } from '../../coordination/sessions/session'
import { type Changeset, isOpen, targetOf } from '../changesets/changeset'
import { noteLandedVersions } from '../changesets/landed-versions'
import { editedFrom } from '../changesets/succession'
import type { Needs } from '../parts'
import { type LifeEvent, type Setback, transition } from './transition'

const NEWS: Partial<Record<ChangesetStatus, string>> = {
  landed: 'has landed',
  stopped: 'was stopped by an overlap',
  conflict: 'has a conflict',
  failed_checks: 'failed its checks',
  failed: 'could not land',
  rejected: 'was rejected',
  discarded: 'was discarded',
  reverted: 'was reverted',
}

type LifeParts = Needs<
  | 'store'
  | 'coordination'
  | 'health'
  | 'changesets'
  | 'assessment'
  | 'intents'
  | 'queue'
  | 'worktreeLands'
  | 'pullRequests'
>

/** Applies a transition: the record, its event and every write that must follow are one transaction. */
export class Life {
  /** Fires after the commit that gave a changeset another outcome. */
  readonly changed = new Signal<Changeset>()
  readonly #parts: LifeParts
  readonly #hearing = new Map<string, number>()

  constructor(parts: LifeParts) {
    this.#parts = parts
  }

  allows(id: string, event: LifeEvent): boolean {
    return !(this.#next(this.#parts.changesets.get(id), event) instanceof Failure)
  }

  /**
   * Throws if the event is not allowed. Returns whether the changeset has another outcome now. An event of the queue
   * needs no `decision`: its cause is whatever sent the changeset there.
   */
  apply(id: string, event: LifeEvent, decision?: Cause): boolean {
    const { store, changesets, queue } = this.#parts
    const before = changesets.get(id)
    const after = this.#next(before, event)
    if (after instanceof Failure) throw after
    if (after.outcome === before.outcome) {
      if (after !== before) changesets.put(after)
      return false
    }
    const cause = decision ?? queue.ticketOf(id)?.cause ?? { actor: HOST, call: before.call }
    store.transaction(() => {
      const stored = changesets.put(after, cause)
      if (event.type === 'forced') changesets.announce(stored, 'forced', cause)
      if (event.type === 'resolved') this.countFiles(stored)
      if (after.outcome.status !== before.outcome.status) this.#tellAgent(after, cause)
      if (!isOpen(after) || after.outcome.status === 'failed_checks') this.#parts.assessment.stopAsking(stored)
      if (event.type === 'published') this.#followLand(before, after, cause)
      else if (event.type !== 'reverted') this.#releaseSession(after, cause)
      store.afterCommit(() => {
        // The batch ends the pass that its own events belong to. Any other event overtakes that pass.
        if (event.type !== 'set_back' && event.type !== 'published') queue.ticketOf(id)?.finish()
        this.changed.emit(stored)
      })
    })
    return true
  }

  /** The one state that memory alone holds: the changeset's agent must be answered, and the database takes nothing. */
  failInMemory(id: string, setback: Setback): void {
    const after = this.#next(this.#parts.changesets.get(id), { type: 'set_back', setback })
    if (!(after instanceof Failure)) this.#parts.changesets.remember(after)
  }

  /** From here on, until it is closed or has failed, a changeset's files count among its session's paths. */
  countFiles({ id, session, files }: Changeset): void {
    const { sessions } = this.#parts.coordination
    const live = sessions.findLive(session ?? '')
    if (live && live.pending?.get(id) !== files) sessions.setPending(live, id, files)
  }

  /** While `wait` runs, the agent hears the outcome in a call's answer, and needs no message about it. */
  async heardDuring<T>(id: string, wait: () => Promise<T>): Promise<T> {
    this.#hearing.set(id, (this.#hearing.get(id) ?? 0) + 1)
    try {
      return await wait()
    } finally {
      const left = (this.#hearing.get(id) ?? 1) - 1
      if (left > 0) this.#hearing.set(id, left)
      else this.#hearing.delete(id)
    }
  }

  #next(changeset: Changeset, event: LifeEvent): Changeset | Failure {
    const { queue, intents } = this.#parts
    const mayBeOnBranch = queue.ticketOf(changeset.id)?.stage === 'publishing' || intents.isInDoubt(changeset.id)
    return transition({ changeset, mayBeOnBranch }, event)
  }

  /** `sent` is the record before the land, which still has the changes. */
  #followLand(sent: Changeset, landed: Changeset, cause: Cause): void {
    const { coordination, health, changesets, worktreeLands, pullRequests } = this.#parts
    const { id, agent, session = '', message, outcome, reverts } = landed
    for (const one of outcome.commits ?? []) {
      const taskKey = one === outcome.commits?.at(-1) ? landed.taskKey : undefined
      const about = { changeset: id, agent, session, title: titleOf(message), taskKey, at: Date.now() }
      coordination.lands.record({ project: one.project, commit: one.commit, ...about })
    }
    noteLandedVersions(coordination, sent)
    changesets.setBlobs(id, new Map())
    // An earlier changeset that this land has passed must not undo it in the files that the land went on from.
    for (const { changeset: earlier, versions } of sent.follows ?? []) {
      const passed = versions.length > 0 && changesets.findOpen(earlier)
      if (passed) changesets.amend(earlier, { parts: editedFrom(passed.parts, versions) })
    }
    this.#releaseSession(landed, cause)
    worktreeLands.noteLand(landed)
    pullRequests.noteLand(landed)
    for (const part of landed.parts) health.landed(part.project, part.ref, part.landed?.from ?? null)
    if (landed.forced?.by === OPERATOR) this.#tellOverruled(landed, cause)
    for (const original of reverts?.changesets.flatMap((one) => changesets.find(one) ?? []) ?? []) {
      // Else the same files, sent again, would seem to change nothing.
      for (const file of original.files) coordination.readVersions.noteReverted(original.agent, file)
      this.apply(original.id, { type: 'reverted', by: agent, reason: reverts?.reason }, cause)
    }
  }

  #releaseSession(changeset: Changeset, cause: Cause): void {
    const { sessions } = this.#parts.coordination
    const { status } = changeset.outcome
    const session = sessions.findLive(changeset.session ?? '')
    if (!session || (isOpen(changeset) && status !== 'failed')) return
    sessions.setPending(session, changeset.id)
    if (status === 'landed') {
      // A session with a worktree moves on, or ends, once the worktree has followed the land.
      if (session.worktree !== undefined) return
      if (changeset.done) sessions.end(session, cause)
      else sessions.update(session, { bases: basesAfter(session, changeset) }, cause)
    } else if (
      session.origin === 'commit' &&
      status !== 'superseded' &&
      !sessions.findLive(session.id)?.pending?.size
    ) {
      // The session was begun for this changeset alone, and its base would otherwise outlive its purpose.
      sessions.end(session, cause)
    }
  }

  #tellAgent({ id, agent, message, outcome }: Changeset, cause: Cause): void {
    const { status, by, reason, error, commits } = outcome
    if (!NEWS[status] || this.#hearing.has(id) || [HOST, OPERATOR, by].includes(agent)) return
    const more = reason ?? error?.message ?? (status === 'landed' ? '' : 'changeset_status says more.')
    const text = `Your changeset ${id} ${NEWS[status]}${by ? ` by ${by}` : ''}. ${more}`.trim()
    const about = {
      agent: HOST,
      changeset: id,
      commit: commits?.at(-1)?.commit,
      ...(status === 'landed' && { needs_nothing: true as const }),
      // The reason says what the operator wants changed.
      ...(status === 'rejected' && by === OPERATOR && { from_operator: true as const }),
    }
    this.#parts.coordination.mailbox.post(agent, { ...about, untrusted: { title: titleOf(message), text } }, cause)
  }

  #tellOverruled({ id, agent, message, forced }: Changeset, cause: Cause): void {
    const { sessions, mailbox } = this.#parts.coordination
    const others = forced?.over.map((notice) => sessions.findLive(notice.session ?? '')) ?? []
    const names = new Set(others.flatMap((other) => (other && other.origin !== 'guest' ? [other.agent] : [])))
    const why = forced?.reason ? ` The reason: ${forced.reason}` : ''
    const text = `${agent}'s changeset ${id} was forced to land, although it overlaps your work.${why}`
    for (const name of names)
      mailbox.post(name, { agent: OPERATOR, changeset: id, untrusted: { title: titleOf(message), text } }, cause)
  }
}

/** A session that goes on is synced to the landed commit, wherever that is on its own target. */
function basesAfter(session: Session, { parts }: Changeset): Session['bases'] {
  const moved = parts.flatMap((part) => {
    const [{ project }, ref, commit] = [part, targetOf(part), part.landed?.commits.at(-1)]
    return commit && (baseIn(session, project)?.ref ?? ref) === ref ? [[project, { ref, commit }] as const] : []
  })
  return { ...session.bases, ...Object.fromEntries(moved) }
}
