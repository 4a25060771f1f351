import { type ErrorInfo, Failure } from '@shared/failure'
import type { ForgeComment, MergeMethod } from '@shared/pull-requests'
import { Turns } from '../../base/async/turns'
import { contains } from '../../base/git/refs'
import { Refusal } from '../../base/sync/forges/connection'
import type { Forge, ForgePull } from '../../base/sync/forges/forge'
import { branchOf, fullRef } from '../../coordination/targets'
import { type Changeset, laneKey } from '../changesets/changeset'
import { hashOf } from '../changesets/draft'
import type { Needs } from '../parts'
import { describe } from './description'
import { type News, tell } from './news'
import { baseRefOf, type OnForge, type PullRequest } from './pull-request'

// The forge's own page has them all.
const KEPT_COMMENTS = 50

type MirrorParts = Needs<'store' | 'remotes' | 'forges' | 'coordination' | 'changesets' | 'branches' | 'findTask'>

/** Forges change line ends and outer white space. */
const bodyHashOf = (body: string): string => hashOf(body.replaceAll('\r', '').trim())

/** Keeps a task's branch and its pull request on the forge in step. Each branch has one thing done at a time. */
export class ForgeMirror {
  readonly #turns = new Turns()

  constructor(private readonly parts: MirrorParts) {}

  /** Whether the forge may have something to say about a branch, or still has to hear of it. */
  isFollowed(one: PullRequest): boolean {
    return (
      this.parts.forges.kindOf(one.project) !== undefined &&
      (!one.closed || (one.isDeleted === true && one.forge?.state === 'open'))
    )
  }

  /** Opens or updates the pull request. A `Failure` is stored with the branch, and is thrown too. */
  publish(branch: PullRequest): Promise<void> {
    return this.#with(branch, (forge, one) => this.#publish(forge, one))
  }

  /** Publishes if that is due, reads all anew, and tells the agent what is new. */
  refresh(branch: PullRequest): Promise<void> {
    return this.#with(branch, async (forge, one) => {
      const before = one.forge && (await this.#read(forge, one, one.forge))
      if (before) await this.#note(one, before)
      await this.#publish(forge, this.#now(one), before)
      await this.#readNews(forge, this.#now(one))
    })
  }

  /** Only ever on the operator's word. `head` is the commit that the operator saw. */
  async merge(branch: PullRequest, method: MergeMethod, head = branch.head): Promise<void> {
    const { branches, forges, coordination } = this.parts
    const forge = await forges.of(coordination.targets.project(branch.project))
    await this.refresh(branch)
    const one = this.#now(branch)
    if (branches.stateOf(one) === 'merged') return
    if (one.forge?.state !== 'open' || head === undefined)
      throw new Failure('not_open', `"${branchOf(one.ref)}" has no open pull request.`)
    if (one.below !== undefined) {
      const message = `Pull request #${one.forge.number} is stacked on "${branchOf(one.below)}".`
      throw new Failure('stacked', message, { hint: 'Merge that first.' })
    }
    // A merge whose answer was lost may still have happened, so the forge is asked either way.
    const refusal = await forge.merge(one.forge.number, method, head).catch((error: unknown) => error)
    await this.refresh(one).catch(() => {})
    if (refusal && branches.stateOf(this.#now(one)) !== 'merged') throw refusal
  }

  /** Resolves when the forge has been told of a changeset's land, or that has failed. */
  async published(changeset: Changeset): Promise<void> {
    for (const one of this.parts.branches.of([changeset])) await this.#turns.idle(laneKey(one))
  }

  errorOf(changeset: Changeset): ErrorInfo | undefined {
    const { branches } = this.parts
    return branches.of([changeset]).map((one) => branches.viewOf(one).error)[0]
  }

  idle(): Promise<void> {
    return this.#turns.idle()
  }

  #with(branch: PullRequest, work: (forge: Forge, one: PullRequest) => Promise<void>): Promise<void> {
    const { branches, forges, remotes, coordination } = this.parts
    return this.#turns.run(laneKey(branch), async () => {
      if (!this.isFollowed(this.#now(branch))) return
      const project = coordination.targets.project(branch.project)
      try {
        await work(await forges.of(project), this.#now(branch))
        branches.change(branch, { forgeError: undefined })
        remotes.setForgeError(project, undefined)
      } catch (error) {
        if (error instanceof Failure && !forges.isClosed) {
          branches.change(branch, { forgeError: error.info() })
          if (!(error instanceof Refusal)) remotes.setForgeError(project, error.info())
        }
        throw error
      }
    })
  }

  async #publish(forge: Forge, one: PullRequest, read?: ForgePull): Promise<void> {
    const { branches, changesets, findTask } = this.parts
    const base = branchOf(baseRefOf(one))
    if (one.closed || (one.forge?.updatedFor === one.pushedAt && one.forge.base === base)) return
    const { title, body } = describe(one, {
      task: findTask(one.taskId ?? ''),
      changesets: one.changesets.flatMap((id) => changesets.find(id) ?? []),
      lower: one.below === undefined ? undefined : branches.find({ ...one, ref: one.below })?.forge?.number,
    })
    const done = { base, updatedFor: one.pushedAt, bodyHash: bodyHashOf(body) }
    const known = one.forge && (read ?? (await this.#read(forge, one, one.forge)))
    if (!one.forge || !known || (known.state !== 'open' && one.forge.updatedFor !== one.pushedAt)) {
      const { number, url, state } = await forge.open({ branch: branchOf(one.ref), base, title, body })
      return branches.change(one, { forge: { number, url, state, ...done, checks: [], comments: [], told: [] } })
    }
    const change = {
      ...(bodyHashOf(known.body) === one.forge.bodyHash && done.bodyHash !== one.forge.bodyHash && { body }),
      ...(one.forge.base !== base && known.base !== base && { base }),
    }
    if (known.state === 'open' && Object.keys(change).length > 0) await forge.edit(known.number, change)
    this.#amend(one, done)
  }

  /** Whoever closes a pull request says why in its last comments, so those are read before it is let go. */
  async #read(forge: Forge, one: PullRequest, { number, state: was }: OnForge): Promise<ForgePull> {
    const pull = await forge.read(number)
    if (was === 'open' && pull.state === 'closed')
      this.#passOn(one, await forge.comments(number), { state: 'closed' }, { isGivenUp: true })
    return pull
  }

  async #note(one: PullRequest, { state, url, head, base }: ForgePull): Promise<void> {
    const { store, branches, coordination } = this.parts
    const { repository } = coordination.targets.project(one.project)
    const isBehind = state === 'merged' && head !== one.head && (await contains(repository, one.head ?? null, head))
    const now = this.#now(one)
    // It was merged without the branch's last commits, which get a pull request of their own.
    if (state === 'merged' && !now.closed && (isBehind || now.forge?.updatedFor !== now.pushedAt))
      return branches.change(now, { forge: undefined })
    store.transaction(() => {
      this.#amend(now, { state, url })
      if (state === 'merged') branches.close(now, { carriedBy: branches.find({ ...now, ref: fullRef(base) })?.ref })
      else if (now.closed) branches.close(now, { isDeleted: now.isDeleted })
    })
  }

  async #readNews(forge: Forge, one: PullRequest): Promise<void> {
    if (one.closed || one.forge?.state !== 'open' || one.head === undefined) return
    const checks = await forge.checks(one.head)
    const all = await forge.comments(one.forge.number)
    const now = this.#now(one)
    // A land came meanwhile, and these are the checks of the commit before it.
    if (now.head !== one.head || !now.forge) return
    const failedBefore = now.forge.checks.filter(({ state }) => state === 'failed').map(({ name }) => name)
    const failed = checks.filter(({ state, name }) => state === 'failed' && !failedBefore.includes(name))
    this.#passOn(now, all, { checks }, { failed })
  }

  /** Stores the comments with `change`, and sends the agent the new ones with `news`. */
  #passOn(one: PullRequest, read: readonly ForgeComment[], change: Partial<OnForge>, news: News): void {
    const now = this.#now(one)
    const told = new Set(now.forge?.told)
    const answered = new Set(now.forge?.comments.flatMap(({ id, answered }) => (answered ? [id] : [])))
    const all = read.toSorted((a, b) => a.at - b.at)
    const comments = all.slice(-KEPT_COMMENTS).map((one) => (answered.has(one.id) ? { ...one, answered: true } : one))
    this.parts.store.transaction(() => {
      this.#amend(now, { ...change, comments, told: all.map(({ id }) => id) })
      tell(this.parts.coordination.mailbox, now, { ...news, comments: all.filter(({ id }) => !told.has(id)) })
    })
  }

  #amend(one: PullRequest, change: Partial<OnForge>): void {
    const { forge } = this.#now(one)
    if (forge) this.parts.branches.change(one, { forge: { ...forge, ...change } })
  }

  #now(one: PullRequest): PullRequest {
    return this.parts.branches.find(one) ?? one
  }
}
