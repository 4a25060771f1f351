import { isDeepStrictEqual } from 'node:util'
import { BY_HOST } from '@shared/events'
import type { PullRequestState, PullRequestView } from '@shared/pull-requests'
import { dataRow } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'
import { newSession } from '../../coordination/sessions/tasks'
import { branchOf } from '../../coordination/targets'
import { type Changeset, laneKey } from '../changesets/changeset'
import type { Needs } from '../parts'
import { isInFlight, type PullRequest, pullRequestSchema } from './pull-request'

// A task whose record has gone counts as merged, so those of deleted branches are the last to go.
const KEPT_CLOSED = 2000

type Branch = Pick<PullRequest, 'project' | 'ref'>

/** Every task's branch: in memory, written through to the store, and listed among the work in flight. */
export class PullRequestRecords {
  readonly #all: Mirror<PullRequest>

  constructor(private readonly parts: Needs<'store' | 'events' | 'settings' | 'sessions' | 'changesets'>) {
    this.#all = new Mirror(parts.store)
    for (const one of parts.store.all(dataRow(pullRequestSchema), 'SELECT data FROM pull_requests'))
      this.#all.set(laneKey(one), one)
  }

  start(): void {
    for (const one of this.open()) this.#list(one)
    this.parts.sessions.changed.listen(({ id, ended, origin }) => {
      if (ended && origin !== 'guest') for (const one of this.open()) if (one.session === id) this.#list(one)
    })
  }

  find(branch: Branch): PullRequest | undefined {
    return this.#all.get(laneKey(branch))
  }

  all(): PullRequest[] {
    return this.#all.values()
  }

  /** The branches that are neither merged nor deleted. */
  open(): PullRequest[] {
    return this.all().filter(({ closed }) => !closed)
  }

  /** The branches that these changesets have landed on, in their order. */
  of(changesets: readonly Changeset[]): PullRequest[] {
    const parts = changesets.flatMap((changeset) => changeset.parts).filter(({ landed }) => landed)
    return [...new Set(parts.flatMap((part) => this.find(part) ?? []))]
  }

  stateOf(one: PullRequest): PullRequestState {
    const carrier = one.carriedBy === undefined ? undefined : this.find({ ...one, ref: one.carriedBy })
    if (carrier) return this.stateOf(carrier)
    if (!one.closed) return isInFlight(one) ? 'open' : 'closed'
    return !one.isDeleted ? 'merged' : this.#awaitsForge(one) ? 'open' : 'closed'
  }

  viewOf(one: PullRequest): PullRequestView {
    const { project, forge, below = one.carriedBy } = one
    const state = this.stateOf(one)
    return {
      project,
      branch: branchOf(one.ref),
      into: branchOf(one.into),
      stacked_on: below && state === 'open' ? branchOf(below) : undefined,
      state,
      pushed_at: one.pushedAt,
      closed_at: one.closedAt,
      head: one.head,
      conflicts: isInFlight(one) ? one.conflicts : [],
      compare_url: one.compare,
      forge: this.parts.settings.forProject(project).forge,
      number: forge?.number,
      url: forge?.url,
      checks: forge?.checks ?? [],
      comments: forge?.comments ?? [],
      error: state === 'open' ? one.forgeError : undefined,
    }
  }

  put(one: PullRequest): void {
    const { store } = this.parts
    const before = this.find(one)
    if (isDeepStrictEqual(one, before)) return
    store.transaction(() => {
      const shown = before && this.viewOf(before)
      store.run('INSERT OR REPLACE INTO pull_requests VALUES (?, ?, ?)', one.project, one.ref, JSON.stringify(one))
      this.#all.set(laneKey(one), one)
      if (before && before.session !== one.session) this.#unlist(before)
      this.#list(one)
      if (!isDeepStrictEqual(shown, this.viewOf(one))) this.#announce(one, shown?.state)
    })
  }

  /** Changes the record as it is now. */
  change(branch: Branch, change: Partial<PullRequest>): void {
    const now = this.find(branch)
    if (now) this.put({ ...now, ...change })
  }

  /** The branches that were stacked on it move down. */
  close(one: PullRequest, { isDeleted, carriedBy }: Pick<PullRequest, 'isDeleted' | 'carriedBy'>): void {
    this.parts.store.transaction(() => {
      this.change(one, { closed: true, closedAt: one.closedAt ?? Date.now(), isDeleted, carriedBy })
      if (isDeleted && this.#awaitsForge(one)) return
      for (const upper of this.open())
        if (upper.project === one.project && upper.below === one.ref)
          this.change(upper, { below: one.below, outgrown: isDeleted ? undefined : one.head })
    })
  }

  tidy(): void {
    const closed = this.all().filter((one) => one.closed)
    const byWorth = (a: PullRequest, b: PullRequest): number =>
      Number(b.isDeleted ?? false) - Number(a.isDeleted ?? false) || (b.closedAt ?? 0) - (a.closedAt ?? 0)
    for (const one of closed.toSorted(byWorth).slice(KEPT_CLOSED)) {
      this.parts.store.run('DELETE FROM pull_requests WHERE project = ? AND ref = ?', one.project, one.ref)
      this.#all.delete(laneKey(one))
    }
  }

  /** A forge may delete the branch that it merges, and only the forge knows of a squash that was edited. */
  #awaitsForge(one: PullRequest): boolean {
    return this.find(one)?.forge?.state === 'open' && this.parts.settings.forProject(one.project).forge !== undefined
  }

  #announce(one: PullRequest, was: PullRequestState | undefined): void {
    const { events, changesets } = this.parts
    const { project, ref, session, agent, title, forge } = one
    const state = this.stateOf(one)
    const pullRequest = forge && { number: forge.number, url: forge.url, state }
    for (const id of one.changesets) {
      const changeset = changesets.find(id)
      if (changeset && !isDeepStrictEqual(changeset.pullRequest, pullRequest)) changesets.amend(id, { pullRequest })
    }
    const about = { project, branch: branchOf(ref), session, agent, title, number: forge?.number }
    events.append(BY_HOST, `pull_request.${state === was ? 'changed' : state}`, about)
    if (state === was) return
    for (const other of this.all()) if (other.project === project && other.carriedBy === ref) this.#announce(other, was)
  }

  /** Lists a branch's files under its session, or under a guest session once that has ended. */
  #list(one: PullRequest): void {
    if (!isInFlight(one)) return this.#unlist(one)
    const { sessions } = this.parts
    const { id, agent, session, title: task, taskKey, project, ref, files, pushedAt } = one
    const [own, guest] = [sessions.findLive(session), sessions.findLive(id)]
    const about = { id, agent, task, taskKey, projects: [project], branch: branchOf(ref), activeAt: pushedAt }
    if (own) sessions.setPending(own, id, files)
    else if (!guest) sessions.begin(newSession({ origin: 'guest', ...about, edited: files }), BY_HOST)
    else if (guest.edited.join('\0') !== files.join('\0')) sessions.update(guest, { edited: files }, BY_HOST)
  }

  #unlist({ id, session }: PullRequest): void {
    const { sessions } = this.parts
    const [own, guest] = [sessions.findLive(session), sessions.findLive(id)]
    if (own) sessions.setPending(own, id)
    if (guest) sessions.end(guest, BY_HOST)
  }
}
