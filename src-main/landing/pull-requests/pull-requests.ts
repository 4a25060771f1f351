import { HOST, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import { joinPath, withinAny } from '@shared/paths'
import { firstAndRest } from '@shared/sentences'
import { Signal } from '@shared/signal'
import { pendingMerges } from '../../base/git/catch-up'
import { compareUrl } from '../../base/sync/remote-address'
import { cleanPath } from '../../base/workspace/clean-path'
import { baseIn, type Session, titleOf } from '../../coordination/sessions/session'
import { branchOf, isTaskBranch } from '../../coordination/targets'
import { type Changeset, netChanges, type Part } from '../changesets/changeset'
import { type Draft, mergeOnlyDraft, nothingToLand } from '../changesets/draft'
import type { Needs } from '../parts'
import { openNewsOf, tell } from './news'
import { baseRefOf, isInFlight, type PullRequest, taskBranchOf } from './pull-request'

// Every open branch is looked at after every fetch.
const MAX_PULL_REQUESTS = 2000
const KEPT_CHANGESETS = 50

/** A session, or one that is about to begin. */
type Work = Pick<Session, 'agent' | 'taskKey' | 'taskId'> & { id?: string }
type Bases = Session['bases']

/** Says which branch a session works on, and sends its lands there. */
export class PullRequests {
  /** Fires after the commit that stored a land on a task's branch. */
  readonly pushed = new Signal<PullRequest>()

  constructor(private readonly parts: Needs<'store' | 'events' | 'coordination' | 'branches' | 'forges' | 'findTask'>) {
    parts.events.appended.listen(({ kind, data }) => {
      if (kind === 'session.started') parts.store.afterCommit(() => this.#handOver(String(data.session)))
    })
  }

  applies({ project, ref, createRef }: Part): boolean {
    return this.parts.coordination.targets.usesPullRequests({ name: project }) && !createRef && !isTaskBranch(ref)
  }

  /** The same part, on its way to its task's branch. */
  async redirect(part: Part, session: Session): Promise<Part> {
    const { coordination, branches, forges } = this.parts
    const project = coordination.targets.project(part.project)
    // It may have been merged since the last fetch. If this fails, so does the land.
    if (this.#standsOn(session, part)) await coordination.targets.catchUp(project).catch(() => {})
    const known = this.#ownOf(session, part)
    if (!known && netChanges(part.steps).length === 0) throw nothingToLand('its task has no open branch to merge into')
    if (!known && branches.open().length >= MAX_PULL_REQUESTS) {
      const hint = 'The operator must merge or delete some of them on the remote.'
      throw new Failure('too_many_branches', `${MAX_PULL_REQUESTS} task branches are open, which is the limit.`, {
        hint,
      })
    }
    const ref = known?.ref ?? taskBranchOf(session, (name) => branches.find({ ...part, ref: name }) !== undefined)
    const below = known ? known.below : this.#beneath(session, part)?.ref
    const page = await forges.pageOf(project)
    const compare = page && compareUrl(page, branchOf(below ?? part.ref), branchOf(ref))
    return { ...part, ref, createRef: true, into: part.ref, below, compare }
  }

  /** For a session with no worktree: a draft of nothing but the merge that `task_sync` has begun, if it has. */
  async mergeDraft(session: Session, message: string): Promise<Draft | undefined> {
    const { targets } = this.parts.coordination
    for (const [project, { ref, commit }] of Object.entries(session.bases)) {
      if (ref === undefined || !this.#branchOf(session, { project, ref })) continue
      if ((await pendingMerges(targets.project(project).repository, commit)).length > 0)
        return mergeOnlyDraft({ project, ref, base: commit }, message)
    }
    return undefined
  }

  /** A conflicted file that is not among the `named` paths would silently lose the branch's side. */
  async requireResolved({ parts }: Draft, named: readonly string[]): Promise<void> {
    const { targets } = this.parts.coordination
    for (const part of parts.filter(({ project }) => targets.usesPullRequests({ name: project }))) {
      const { repository, path } = targets.project(part.project)
      const isNamed = withinAny(named.map(cleanPath))
      const conflicted = (await pendingMerges(repository, part.base)).flatMap((merge) => merge.conflicted)
      const left = conflicted.map((file) => joinPath(path, file)).filter((file) => !isNamed(file))
      if (left.length === 0) continue
      const message = `The merge of the target has conflicts in ${firstAndRest(left.map((file) => JSON.stringify(file)))}.`
      throw new Failure('unresolved', message, { hint: 'Land every conflicted file with it, each as it should be.' })
    }
  }

  /** A revert on a merged branch would leave the real target as it is, and that of a merge would undo the target's work. */
  async requireRevertible(changesets: readonly Changeset[]): Promise<void> {
    const { targets } = this.parts.coordination
    for (const { id, parts: own } of changesets) {
      const onBranch = own.find(({ ref }) => isTaskBranch(ref))
      const first = onBranch?.landed?.commits[0]
      if (!onBranch || !first) continue
      const { parents } = await targets.project(onBranch.project).repository.objects.commit(first)
      if (parents.length < 2) continue
      throw new Failure(
        'cannot_revert',
        `${id} merged the target into its branch, so a revert would undo the target's work.`,
        {
          hint: 'Have an agent take the change back, or close the pull request.',
        },
      )
    }
    const parts = changesets.flatMap((changeset) => changeset.parts).filter(({ into }) => into !== undefined)
    for (const name of new Set(parts.map(({ project }) => project))) await targets.catchUp(targets.project(name))
    const closed = parts.find((part) => this.parts.branches.find(part)?.closed ?? true)
    if (!closed) return
    throw new Failure('cannot_revert', `Its branch "${branchOf(closed.ref)}" has been merged or deleted.`, {
      hint: 'If it was merged, revert its pull request where that was done.',
    })
  }

  /** Where work begins or is synced to: on its task's branch, else on that of a task before it, else at `heads`. */
  async basesFor(work: Work, heads: Bases): Promise<Bases> {
    if (this.parts.branches.open().length === 0) return heads
    return { ...heads, ...(await this.#headsOf(heads, (target) => this.#standsOn(work, target)?.ref)) }
  }

  /**
   * For each project in which the session has a branch: the head of what that is to be merged into, and where it
   * `parted` from a branch below it that has been squashed.
   */
  async targetsFor(session: Session): Promise<{ heads: Bases; parted: Map<string, string> }> {
    const parted = new Map<string, string>()
    const heads = await this.#headsOf(session.bases, (target) => {
      const own = this.#branchOf(session, target)
      if (own?.parted) parted.set(own.project, own.parted)
      return own && baseRefOf(own)
    })
    return { heads, parted }
  }

  /** The open branch that a session or a guest stands for, if that changes this workspace path. */
  changing({ id }: Session, file: string): PullRequest | undefined {
    return this.parts.branches.open().find((one) => (one.id === id || one.session === id) && one.files.includes(file))
  }

  /** Whether a guest session stands for a branch that the changeset's own is stacked on. */
  liesBelow({ parts: [part] }: Changeset, guest: string | undefined): boolean {
    const lower = (upper: Pick<PullRequest, 'project' | 'below'>): PullRequest | undefined =>
      upper.below === undefined ? undefined : this.parts.branches.find({ ...upper, ref: upper.below })
    for (let one = part && lower(part); one; one = lower(one)) if (one.id === guest) return true
    return false
  }

  /** Call in the transaction that stores a land. */
  noteLand({ id, agent, session = '', taskKey, message, files, parts: [part] }: Changeset): void {
    if (!part?.landed || !isTaskBranch(part.ref)) return
    const { store, coordination, branches } = this.parts
    const { project, ref, into, compare, landed } = part
    const { task = message, taskId } = coordination.sessions.find(session) ?? {}
    const below = part.below && branches.find({ project, ref: part.below })?.closed === false ? part.below : undefined
    const about = {
      project,
      ref,
      below,
      compare,
      agent,
      session,
      title: titleOf(task),
      taskKey,
      taskId,
      fork: landed.from,
    }
    const start = { ...about, files: [], changesets: [], conflicts: [], pushedAt: 0, closed: false }
    const one: PullRequest | undefined =
      branches.find(part) ?? (into ? { id: newId('ses'), into, ...start } : undefined)
    if (!one) return
    const isAgents = agent !== HOST && agent !== OPERATOR
    const comments = one.forge?.comments.map((comment) => (isAgents ? { ...comment, answered: true } : comment)) ?? []
    const next = {
      ...one,
      ...(into && { agent, session }),
      ...(one.closed && { closed: false, isDeleted: undefined, carriedBy: undefined }),
      files: [...new Set([...one.files, ...files])],
      changesets: [...one.changesets, id].slice(-KEPT_CHANGESETS),
      head: landed.commits.at(-1),
      pushedAt: Date.now(),
      conflicts: [],
      // A pull request that is over is followed by a new one.
      forge: one.forge?.state === 'open' ? { ...one.forge, checks: [], comments } : undefined,
    }
    branches.put(next)
    store.afterCommit(() => this.pushed.emit(next))
  }

  async #headsOf(
    bases: Bases,
    branchIn: (target: Pick<Part, 'project' | 'ref'>) => string | undefined,
  ): Promise<Bases> {
    const { targets } = this.parts.coordination
    const heads: Bases = {}
    for (const [project, { ref }] of Object.entries(bases)) {
      const branch = ref !== undefined && targets.usesPullRequests({ name: project }) && branchIn({ project, ref })
      const commit = branch && (await targets.head(targets.project(project), branch))
      if (commit) heads[project] = { ref, commit }
    }
    return heads
  }

  /** A session may also name a task's branch as its target. */
  #branchOf(session: Session, target: Pick<Part, 'project' | 'ref'>): PullRequest | undefined {
    return this.parts.branches.find(target) ?? this.#ownOf(session, target)
  }

  #standsOn(work: Work, target: Pick<Part, 'project' | 'ref'>): PullRequest | undefined {
    return this.#ownOf(work, target) ?? this.#beneath(work, target)
  }

  #towards({ project, ref }: Pick<Part, 'project' | 'ref'>): PullRequest[] {
    return this.parts.branches.open().filter((one) => one.project === project && one.into === ref)
  }

  /** The open branch of this session. Work that is about to begin has the branch that it will be handed. */
  #ownOf(work: Work, target: Pick<Part, 'project' | 'ref'>): PullRequest | undefined {
    const open = this.#towards(target)
    const isHanded = (one: PullRequest): boolean =>
      (work.id === undefined || one.agent === work.agent) && this.#isNextRound(work, one)
    return open.find((one) => one.session === work.id) ?? open.findLast(isHanded)
  }

  /** While another agent is still at the same task, the two are duplicates, and each has a branch of its own. */
  #isNextRound({ agent, taskKey, taskId }: Work, one: PullRequest): boolean {
    const isSameTask =
      (taskKey !== undefined && one.taskKey === taskKey) || (taskId !== undefined && one.taskId === taskId)
    const holder = this.parts.coordination.sessions.findLive(one.session)
    return isSameTask && (!holder || holder.unattended === true || holder.agent === agent)
  }

  /** The topmost branch in flight of the tasks that this work comes after. */
  #beneath({ taskId, taskKey }: Work, target: Pick<Part, 'project' | 'ref'>): PullRequest | undefined {
    const before = this.parts.findTask(taskId ?? taskKey ?? '')?.after ?? []
    const lower = this.#towards(target).filter((one) => isInFlight(one) && before.includes(one.taskId ?? ''))
    return lower.findLast((one) => !lower.some(({ below }) => below === one.ref))
  }

  /** A new session of a task takes over its branch, so that the two do not overlap, and hears what is open there. */
  #handOver(id: string): void {
    const { coordination, branches } = this.parts
    const session = coordination.sessions.findLive(id)
    if (!session || session.origin === 'guest' || branches.open().length === 0) return
    const { agent, taskKey, taskId } = session
    for (const project of Object.keys(session.bases)) {
      const target = { project, ref: baseIn(session, project)?.ref ?? '' }
      const named = branches.find(target)
      if (named?.agent === agent && !coordination.sessions.findLive(named.session))
        branches.change(named, { session: id })
      const one = this.#ownOf({ agent, taskKey, taskId }, target)
      if (!one) continue
      branches.change(one, { agent, session: id, taskId })
      tell(coordination.mailbox, { ...one, agent }, { isHandedOver: true, ...(one.agent !== agent && openNewsOf(one)) })
    }
  }
}
