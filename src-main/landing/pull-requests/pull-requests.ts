import { BY_HOST } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import { joinPath } from '@shared/paths'
import { changesBetween } from '../../base/git/diff-tree'
import { mergeBase } from '../../base/git/refs'
import { dataRow } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'
import { addressOfRemote, compareUrl } from '../../base/sync/remote-address'
import type { Coordination } from '../../coordination/coordination'
import { type Session, titleOf } from '../../coordination/sessions/session'
import { newSession } from '../../coordination/sessions/tasks'
import { branchOf, type OpenProject } from '../../coordination/targets'
import { type Changeset, laneKey, type Part } from '../changesets/changeset'
import type { Needs } from '../parts'
import { isMerged } from './merged'
import { type PullRequest, pullRequestSchema, TASK_BRANCHES, taskBranchOf } from './pull-request'

// Every open branch is looked at after every fetch.
const MAX_PULL_REQUESTS = 2000

type Foundation = Needs<'store' | 'log' | 'settings' | 'remotes'>

/** Sends lands to a branch for each task, and keeps their files in flight until it is merged or deleted. */
export class PullRequests {
  readonly #all: Mirror<PullRequest>

  constructor(
    private readonly foundation: Foundation,
    private readonly coordination: Coordination,
  ) {
    this.#all = new Mirror(foundation.store)
    for (const one of foundation.store.all(dataRow(pullRequestSchema), 'SELECT data FROM pull_requests'))
      this.#all.set(laneKey(one), one)
  }

  start(): void {
    for (const one of this.#all.values()) this.#save(one)
    this.coordination.sessions.changed.listen(({ id, ended, origin }) => {
      if (ended && origin !== 'guest') for (const one of this.#all.values()) if (one.session === id) this.#save(one)
    })
  }

  applies({ project, ref, createRef }: Part): boolean {
    const { remote, pullRequests } = this.foundation.settings.forProject(project)
    return pullRequests && remote !== undefined && !createRef && !ref.startsWith(TASK_BRANCHES)
  }

  /** The same part, on its way to its task's branch. */
  async redirect(part: Part, session: Session): Promise<Part> {
    const { targets } = this.coordination
    const project = targets.project(part.project)
    // It may have been merged since the last fetch. If this fails, so does the land.
    if (this.#openFor(session, part)) await targets.catchUp(project).catch(() => {})
    const earlier = this.#all.values().filter((one) => one.session === session.id && one.project === part.project)
    const known = this.#openFor(session, part)
    if (!known && this.#all.values().length >= MAX_PULL_REQUESTS) {
      const hint = 'The operator must merge or delete some of them on the remote.'
      throw new Failure('too_many_branches', `${MAX_PULL_REQUESTS} task branches are open, which is the limit.`, {
        hint,
      })
    }
    const ref = known?.ref ?? taskBranchOf(session, earlier.length)
    const address = await addressOfRemote(project.repository, this.foundation.remotes.remoteOf(project) ?? '')
    const compare = address && compareUrl(address, branchOf(part.ref), branchOf(ref))
    return { ...part, ref, createRef: true, into: part.ref, compare }
  }

  /** A revert on a branch that has been merged would leave the real target as it is. */
  async refuseClosed(changesets: readonly Changeset[]): Promise<void> {
    const { targets } = this.coordination
    const parts = changesets.flatMap((changeset) => changeset.parts).filter(({ into }) => into !== undefined)
    for (const name of new Set(parts.map(({ project }) => project))) await targets.catchUp(targets.project(name))
    const closed = parts.find((part) => this.#all.get(laneKey(part))?.closed ?? true)
    if (!closed) return
    throw new Failure('cannot_revert', `Its branch "${branchOf(closed.ref)}" has been merged or deleted.`, {
      hint: 'If it was merged, revert its pull request where that was done.',
    })
  }

  /** Where a session stands after a sync: on its task's branch while that is open, else at `bases`. */
  async basesFor(session: Session, bases: Session['bases']): Promise<Session['bases']> {
    const { targets } = this.coordination
    const moved = { ...bases }
    for (const [project, { ref }] of Object.entries(bases)) {
      const open = ref === undefined ? undefined : this.#openFor(session, { project, ref })
      const commit = open && (await targets.head(targets.project(project), open.ref))
      if (commit) moved[project] = { ref, commit }
    }
    return moved
  }

  /** Call in the transaction that stores a land. */
  noteLand({ agent, session = '', taskKey, message, files, parts: [part] }: Changeset): void {
    if (!part?.ref.startsWith(TASK_BRANCHES)) return
    const { project, ref, into } = part
    const known = this.#all.get(laneKey(part))
    const title = titleOf(this.coordination.sessions.find(session)?.task ?? message)
    const about = { project, ref, agent, session, title, taskKey, files: [], pushedAt: 0, closed: false }
    const one: PullRequest | undefined = known ?? (into ? { id: newId('ses'), into, ...about } : undefined)
    if (!one) return
    if (into && one.session !== session) this.#hide(one)
    const change = { files: [...new Set([...one.files, ...files])], pushedAt: Date.now(), closed: false }
    this.#save({ ...one, ...change, ...(into && { session }) })
  }

  /** Call after a fetch. It never throws. */
  async look({ name }: Pick<OpenProject, 'name'>): Promise<void> {
    for (const one of this.#all.values().filter(({ project, closed }) => project === name && !closed)) {
      try {
        const change = await this.#changeOf(one, this.coordination.targets.project(name))
        const now = this.#all.get(laneKey(one))
        if (change && now?.pushedAt === one.pushedAt) this.#save({ ...now, ...change })
      } catch (error) {
        this.foundation.log.error(`Whether ${one.ref} of "${name}" is merged could not be found out.`, error)
      }
    }
  }

  async #changeOf(one: PullRequest, project: OpenProject): Promise<Partial<PullRequest> | undefined> {
    const { targets } = this.coordination
    // A fetch that began before the push says nothing about it.
    if ((this.foundation.remotes.freshnessOf(project)?.synced_at ?? 0) < one.pushedAt) return undefined
    const [head, target] = [await targets.head(project, one.ref), await targets.head(project, one.into)]
    if (head === null) return { closed: true }
    if (target === null || (one.checked?.head === head && one.checked.target === target)) return undefined
    const { repository } = project
    const files = (await changesBetween(repository, await mergeBase(project.dir, head, target), head)).map(
      ({ path }) => path,
    )
    const since = one.checked?.head === head ? one.checked.target : null
    if (await isMerged(repository, { head, target, since, files })) return { closed: true }
    return { checked: { head, target }, files: files.map((file) => joinPath(project.path, file)) }
  }

  /** The open branch of this session, or of the same agent's work under the same task key. */
  #openFor({ id, agent, taskKey }: Session, { project, ref }: Pick<Part, 'project' | 'ref'>): PullRequest | undefined {
    const isSameTask = (one: PullRequest): boolean =>
      one.session === id || (taskKey !== undefined && one.taskKey === taskKey && one.agent === agent)
    return this.#all
      .values()
      .find((one) => !one.closed && one.project === project && one.into === ref && isSameTask(one))
  }

  #save(one: PullRequest): void {
    const { store } = this.foundation
    store.transaction(() => {
      if (one.closed && !this.coordination.sessions.findLive(one.session)) {
        store.run('DELETE FROM pull_requests WHERE project = ? AND ref = ?', one.project, one.ref)
        this.#all.delete(laneKey(one))
      } else {
        store.run('INSERT OR REPLACE INTO pull_requests VALUES (?, ?, ?)', one.project, one.ref, JSON.stringify(one))
        this.#all.set(laneKey(one), one)
      }
      if (one.closed) this.#hide(one)
      else this.#show(one)
    })
  }

  /** Lists a branch's files under its session, or under a guest session once that has ended. */
  #show({ id, agent, session, title: task, taskKey, project, ref, files, pushedAt }: PullRequest): void {
    const { sessions } = this.coordination
    const [own, guest] = [sessions.findLive(session), sessions.findLive(id)]
    const about = { id, agent, task, taskKey, projects: [project], branch: branchOf(ref), activeAt: pushedAt }
    if (own) sessions.setPending(own, id, files)
    else if (!guest) sessions.begin(newSession({ origin: 'guest', ...about, edited: files }), BY_HOST)
    else if (guest.edited.join('\0') !== files.join('\0')) sessions.update(guest, { edited: files }, BY_HOST)
  }

  #hide({ id, session }: PullRequest): void {
    const { sessions } = this.coordination
    const [own, guest] = [sessions.findLive(session), sessions.findLive(id)]
    if (own) sessions.setPending(own, id)
    if (guest) sessions.end(guest, BY_HOST)
  }
}
