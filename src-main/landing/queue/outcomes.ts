import type { Outcome } from '@shared/changesets'
import { type Cause, HOST, OPERATOR } from '@shared/events'
import { Signal } from '@shared/signal'
import type { Coordination } from '../../coordination/coordination'
import { baseIn, type Session, titleOf } from '../../coordination/sessions/session'
import type { Store } from '../../base/store/database'
import { type Changeset, isOpen, type Part, targetOf } from '../changesets/changeset'
import type { Changesets } from '../changesets/changesets'
import { editedFrom } from '../changesets/succession'
import { noteLandedVersions } from '../changesets/landed-versions'
import type { IntendedMove } from '../publish/intents'

const NEWS: Partial<Record<Outcome['status'], string>> = {
  landed: 'has landed',
  stopped: 'was stopped by an overlap',
  conflict: 'has a conflict',
  failed_checks: 'failed its checks',
  failed: 'could not land',
  rejected: 'was rejected',
  discarded: 'was discarded',
  reverted: 'was reverted',
}

/** Stores what became of a changeset, and brings its session and its agent up to date in the same transaction. */
export class Outcomes {
  /** Fires inside the transaction, so a listener only takes note. */
  readonly changed = new Signal<Changeset>()
  readonly #store: Store
  readonly #changesets: Changesets
  readonly #coordination: Coordination
  readonly #listeners = new Map<string, number>()

  constructor(store: Store, changesets: Changesets, coordination: Coordination) {
    this.#store = store
    this.#changesets = changesets
    this.#coordination = coordination
  }

  /** While `wait` runs, the agent hears the outcome in a call's answer, and needs no message about it. */
  async heardDuring<T>({ id }: Changeset, wait: () => Promise<T>): Promise<T> {
    this.#listeners.set(id, (this.#listeners.get(id) ?? 0) + 1)
    try {
      return await wait()
    } finally {
      const left = (this.#listeners.get(id) ?? 1) - 1
      if (left > 0) this.#listeners.set(id, left)
      else this.#listeners.delete(id)
    }
  }

  settle(changeset: Changeset, outcome: Outcome, cause: Cause, change: Partial<Changeset> = {}): void {
    const isSame = JSON.stringify(outcome) === JSON.stringify(changeset.outcome)
    if (isSame && Object.keys(change).length === 0) return
    const isNewStatus = outcome.status !== changeset.outcome.status
    this.#store.transaction(() => {
      this.#changesets.save(changeset, { ...change, outcome }, cause)
      if (isNewStatus) this.#tellAgent(changeset, cause)
      const session =
        changeset.session === undefined ? undefined : this.#coordination.sessions.findLive(changeset.session)
      if (session) this.#updateSession(session, changeset, cause)
      this.changed.emit(changeset)
    })
  }

  /** These branches have moved. A changeset has landed once all of its branches have. */
  settleMoves(moves: readonly IntendedMove[], causeOf: (changeset: Changeset) => Cause): void {
    const landedParts = new Map<Changeset, Part[]>()
    for (const { project, members } of moves) {
      for (const { changeset: id, landed } of members) {
        const changeset = this.#changesets.get(id)
        const parts = landedParts.get(changeset) ?? changeset.parts
        landedParts.set(
          changeset,
          parts.map((part) => (part.project === project ? { ...part, landed } : part)),
        )
      }
    }
    for (const [changeset, parts] of landedParts) {
      if (parts.every((part) => part.landed)) this.#land(changeset, parts, causeOf(changeset))
      else this.#changesets.save(changeset, { parts })
    }
  }

  #land(changeset: Changeset, parts: Part[], cause: Cause): void {
    const { lands } = this.#coordination
    const { id, agent, session = '' } = changeset
    const commits = parts.flatMap(({ project, landed }) => landed?.commits.map((commit) => ({ project, commit })) ?? [])
    for (const [index, { project, commit }] of commits.entries()) {
      const taskKey = index === commits.length - 1 ? changeset.taskKey : undefined
      lands.record({
        commit,
        project,
        changeset: id,
        agent,
        session,
        title: titleOf(changeset.message),
        taskKey,
        at: Date.now(),
      })
    }
    noteLandedVersions(this.#coordination, changeset)
    this.#changesets.setBlobs(changeset, new Map())
    const rebased = parts.some((part) => part.landed?.rebased)
    // Git has the changes now, and a landed changeset is kept for long.
    const kept = parts.map((part) => ({ ...part, overrides: [], steps: [] }))
    this.#overtake(changeset)
    this.settle(changeset, { status: 'landed', commits, rebased }, cause, { parts: kept, sent: [], follows: undefined })
    if (changeset.forced?.by === OPERATOR) this.#tellOverruled(changeset, cause)
    for (const original of changeset.reverts?.changesets ?? []) this.#markReverted(original, changeset, cause)
  }

  /** An earlier changeset that this land has passed must not undo it in the files that the land went on from. */
  #overtake({ agent, follows = [] }: Changeset): void {
    for (const { changeset: id, versions } of follows.filter((one) => one.versions.length > 0)) {
      const passed = this.#changesets.openOf(agent).find((one) => one.id === id)
      if (passed) this.#changesets.save(passed, { parts: editedFrom(passed.parts, versions) })
    }
  }

  #markReverted(id: string, { agent: by, reverts }: Changeset, cause: Cause): void {
    for (const original of this.#changesets.where('id = ?', id)) {
      // Else the same files, sent again, would seem to change nothing.
      for (const file of original.files) this.#coordination.readVersions.noteReverted(original.agent, file)
      this.settle(original, { status: 'reverted', by, reason: reverts?.reason }, cause)
    }
  }

  #updateSession(session: Session, changeset: Changeset, cause: Cause): void {
    const { sessions } = this.#coordination
    const { status } = changeset.outcome
    if (status === 'reverted' || (isOpen(changeset) && status !== 'failed')) return
    sessions.setPending(session, changeset.id)
    if (status === 'landed') {
      // A session with a worktree moves on, or ends, once that has followed the land.
      if (session.worktree !== undefined) return
      if (changeset.done) sessions.end(session, cause)
      else sessions.update(session, { bases: basesAfter(session, changeset) }, cause)
    } else if (session.origin === 'commit' && status !== 'superseded' && !sessions.current(session).pending?.size) {
      // It was begun for this changeset alone, and its base would otherwise outlive its purpose.
      sessions.end(session, cause)
    }
  }

  #tellAgent(changeset: Changeset, cause: Cause): void {
    const { status, by, reason, error, commits } = changeset.outcome
    if (!NEWS[status] || this.#listeners.has(changeset.id) || [HOST, OPERATOR, by].includes(changeset.agent)) return
    const more = reason ?? error?.message ?? (status === 'landed' ? '' : 'changeset_status says more.')
    const text = `Your changeset ${changeset.id} ${NEWS[status]}${by ? ` by ${by}` : ''}. ${more}`.trim()
    const about = { agent: HOST, changeset: changeset.id, commit: commits?.at(-1)?.commit }
    this.#coordination.mailbox.post(
      changeset.agent,
      { ...about, untrusted: { title: titleOf(changeset.message), text } },
      cause,
    )
  }

  #tellOverruled({ id, agent, message, forced }: Changeset, cause: Cause): void {
    const { sessions, mailbox } = this.#coordination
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
