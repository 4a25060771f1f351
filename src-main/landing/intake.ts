import type { Cause } from '@shared/events'
import { codeOf, Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import { Turns } from '../base/async/turns'
import type { Caller } from '../base/calls/call'
import type { Session } from '../coordination/sessions/session'
import type { Blobs } from '../base/git/fast-import'
import { type Changeset, isHalfLanded, type Predecessor, reworded } from './changesets/changeset'
import { type Draft, NOTHING_TO_LAND, nothingToLand, requireFewFiles, workHashOf } from './changesets/draft'
import { draftFromChanges } from './changesets/from-changes'
import { draftFromCheckout } from './changesets/from-checkout'
import { predecessorsOf } from './changesets/predecessors'
import { type Earlier, startsAlike } from './changesets/sent-versions'
import { follows } from './changesets/succession'
import { askedHashOf, type LandRequest, messageFor, sessionFor } from './land-request'
import { classify, type Known, type NewWork, type ReadWork } from './life/classify'
import type { Needs } from './parts'
import { severalRemotes } from './publish/push'

// Open changesets are held in memory and pinned in git, and an agent that has this many has lost its way.
const MAX_OPEN_PER_AGENT = 500

export type IntakeParts = Needs<
  | 'store'
  | 'coordination'
  | 'changesets'
  | 'decisions'
  | 'rounds'
  | 'pins'
  | 'remotes'
  | 'pullRequests'
  | 'queue'
  | 'worktreeLands'
>

interface Work extends ReadWork {
  draft: Draft
  /** Missing if a session is to be begun for this work. */
  within: Session | undefined
  /** All that the agent had open when the files were read. */
  earlier: readonly Earlier[]
}

type Drafting = Omit<LandRequest, 'session'> & { agent: string; message: string; session?: Session; earlier: Earlier[] }

/** Turns a request to land into a stored changeset in the queue: a new one, or the one that it repeats. */
export class Intake {
  readonly #turns = new Turns()

  constructor(private readonly parts: IntakeParts) {}

  /** One request of an agent at a time, so that a repeat finds its original even while that is being read. */
  receive(caller: Caller, request: LandRequest, cause: Cause): Promise<Changeset> {
    return this.#turns.run(caller.agent, () => this.#receive(caller, request, cause))
  }

  /** Lands a draft in an agent's name, outside any session, so that no overlap stops it. */
  submit(agent: string, draft: Draft, cause: Cause): Changeset {
    const changeset = this.#create(agent, draft, { done: false, askedHash: '' }, cause)
    this.parts.queue.submit(changeset.id, cause)
    return changeset
  }

  async #receive(caller: Caller, request: LandRequest, cause: Cause): Promise<Changeset> {
    const { changesets, decisions } = this.parts
    const known = this.#known(caller, request)
    let meaning = classify(request, known)
    if (meaning.kind === 'unread') {
      const work = await this.#read(caller, request, meaning.toCompare, cause).catch(asFailure)
      const open = known.open.map(({ id }) => changesets.get(id))
      const read = classify(request, { ...known, open }, work)
      if (read.kind === 'new') return this.#accept(caller, request, read, known.askedHash, cause)
      meaning = read
    }
    if (meaning.kind === 'error') throw meaning.failure
    if (meaning.of.id !== known.latest?.id) changesets.setLatest(caller.agent, meaning.of)
    if (meaning.kind === 'retry') {
      this.#amend(meaning.of, request)
      await decisions.retry(meaning.of, request.force === true, cause)
    }
    return meaning.of
  }

  #known(caller: Caller, request: LandRequest): Known {
    const { changesets, decisions, coordination } = this.parts
    const { agent, replay } = caller
    const askedHash = askedHashOf(request)
    const byRequestId = request.requestId === undefined ? undefined : changesets.ofRequest(agent, request.requestId)
    return {
      askedHash,
      byId: request.changeset === undefined ? undefined : decisions.own(agent, request.changeset),
      byRequestId,
      latest: changesets.latestOf(agent, askedHash),
      open: this.#openIn(caller, request.session),
      hasWorktree: byRequestId !== undefined && coordination.sessions.optional(caller)?.worktree !== undefined,
      isReplay: Boolean(replay),
    }
  }

  /** The caller's open changesets, except those of its other live sessions. */
  #openIn(caller: Caller, session: string | undefined): Changeset[] {
    const { sessions } = this.parts.coordination
    // A session that cannot be meant is reported when the files are read, since a repeat needs none.
    if (session !== undefined && sessions.findLive(session)?.agent !== caller.agent) return []
    const meant = sessions.optional(caller, session)
    return this.parts.changesets.openOf(caller.agent).filter((one) => {
      if (one.session === undefined) return false
      const live = sessions.findLive(one.session)
      return !live || (meant ? live.id === meant.id : !caller.replay || live.origin === 'commit')
    })
  }

  async #read(caller: Caller, request: LandRequest, toCompare: boolean, cause: Cause): Promise<Work> {
    const { changesets, coordination, worktreeLands } = this.parts
    const earlier = changesets.openOf(caller.agent).map((one) => ({ ...one, blobs: changesets.blobsOf(one) }))
    const meant = coordination.sessions.unambiguous(caller, request.session)
    const { changes, paths, requestId } = request
    const aim = { earlier, ...request, session: meant, agent: caller.agent, message: messageFor(meant, request) }
    const begun =
      meant || changes || caller.replay || toCompare ? undefined : await worktreeLands.begin(caller, aim, cause)
    const draft = begun?.draft ?? (await this.#draftOrMerge(aim))
    if (draft.source !== 'worktree' || paths)
      await this.parts.pullRequests.requireResolved(draft, changes?.map(({ path }) => path) ?? paths ?? [])
    const id = (meant ?? begun?.session)?.id
    const within = id === undefined ? undefined : coordination.sessions.find(id)
    const isWholeTake = draft.source === 'worktree' && !paths
    return {
      draft,
      ...draft,
      within,
      earlier,
      session: id,
      requestId,
      isWholeTake,
      isOfTask: within?.origin === 'task',
      outgrows: draft.source === 'worktree' ? await this.#outgrownBy(draft, earlier) : undefined,
    }
  }

  /** A file that is as it was sent before a sync, although the sync changed it, undoes that change on purpose. */
  async #outgrownBy(draft: Draft, earlier: readonly Changeset[]): Promise<string[]> {
    const workHash = workHashOf(draft)
    const outgrown: string[] = []
    for (const one of earlier)
      if (one.workHash === workHash && !(await startsAlike(this.parts.coordination.targets, draft.parts, one)))
        outgrown.push(one.id)
    return outgrown
  }

  /** Stores new work, in its place among the agent's open changesets. */
  async #accept(
    caller: Caller,
    request: LandRequest,
    { work, replaces }: NewWork<Work>,
    askedHash: string,
    cause: Cause,
  ): Promise<Changeset> {
    const { store, coordination, decisions, rounds, pullRequests, remotes, pins, queue } = this.parts
    const { draft, within, requestId } = work
    if (draft.parts.length > 1 && draft.parts.some(({ project }) => remotes.remoteOf({ name: project })))
      throw severalRemotes()
    requireFewFiles(draft)
    const done = request.done ?? within?.worktree === undefined
    const own = within ?? sessionFor(caller, draft, cause)
    const [first] = draft.parts
    const parts = first && pullRequests.applies(first) ? [await pullRequests.redirect(first, own)] : draft.parts
    const about = { session: own.id, model: own.model, taskKey: own.taskKey, requestId, askedHash, done, parts }
    const { predecessors, blobs } = await this.#predecessors({ ...work, session: own.id, parts })
    const changeset = await store.transactionSoon(() => {
      if (!within) coordination.sessions.begin(own, cause)
      const created = this.#create(caller.agent, { ...draft, blobs }, { follows: predecessors, ...about }, cause)
      const takenOver = caller.replay ? [] : rounds.takenOverBy(created, work.isWholeTake)
      decisions.supersede([...takenOver, ...replaces], created, cause)
      rounds.carryOver(created.id)
      return created
    })
    if (pins.isExposed(changeset)) await pins.tryToPin([changeset.id])
    queue.submit(changeset.id, cause)
    return changeset
  }

  /** What new work follows, and its blobs with those of the versions that it goes on from. */
  async #predecessors(work: Work): Promise<{ predecessors?: Predecessor[]; blobs: Blobs }> {
    const own = work.draft.blobs
    const earlier = work.earlier.filter((one) => follows(work, one))
    if (earlier.length === 0) return { blobs: own }
    const all = new Map([...earlier.flatMap((one) => [...one.blobs]), ...own])
    const request = { ...work.draft, ...work, earlier, blobs: all }
    const predecessors = await predecessorsOf(this.parts.coordination.targets, request)
    const needed = new Set(predecessors.flatMap(({ versions }) => versions.map(({ change }) => change.blob)))
    return { predecessors, blobs: new Map([...all].filter(([oid]) => own.has(oid) || needed.has(oid))) }
  }

  /** The same work, sent again, may come with a better message, another `done` or `create_ref`. */
  #amend(changeset: Changeset, { requestId, message, done, createRef }: LandRequest): void {
    const { changesets, queue } = this.parts
    const isAtRest = !queue.ticketOf(changeset.id) && !isHalfLanded(changeset)
    const words = isAtRest ? message?.trim() : undefined
    const change = {
      ...(requestId !== undefined && { requestId }),
      ...(done !== undefined && { done }),
      ...(words && words !== changeset.message && reworded(changeset, words)),
    }
    if (Object.keys(change).length > 0) changesets.amend(changeset.id, change)
    const parts = change.parts ?? changeset.parts
    if (createRef && isAtRest)
      changesets.amend(changeset.id, { parts: parts.map((part) => ({ ...part, createRef, isFirstBranch: false })) })
  }

  /** With no files to land, a session with no worktree may still have a merge to land. */
  async #draftOrMerge(aim: Drafting): Promise<Draft> {
    try {
      return await this.#draft(aim)
    } catch (error) {
      const { session, message } = aim
      const mayBeMerge = codeOf(error) === NOTHING_TO_LAND && session && session.worktree === undefined
      const merge = mayBeMerge && (await this.parts.pullRequests.mergeDraft(session, message))
      if (merge) return merge
      throw error
    }
  }

  #draft(aim: Drafting): Promise<Draft> {
    const { coordination, worktreeLands } = this.parts
    const { changes, paths, session } = aim
    if (changes?.length) return draftFromChanges(coordination, { ...aim, changes })
    if (changes) throw nothingToLand('its list of "changes" is empty')
    const fromWorktree = session && worktreeLands.draft({ ...aim, session })
    if (fromWorktree) return fromWorktree
    if (paths?.length) return draftFromCheckout(coordination.targets, { ...aim, paths })
    throw nothingToLand('it has no "changes" and no "paths", and you have no worktree')
  }

  #create(
    agent: string,
    draft: Draft,
    about: Pick<Changeset, 'done' | 'askedHash'> & Partial<Changeset>,
    cause: Cause,
  ): Changeset {
    const { store, changesets } = this.parts
    if (changesets.openOf(agent).length >= MAX_OPEN_PER_AGENT) {
      const hint = 'Land or withdraw some of them.'
      throw new Failure('too_many_changesets', `An agent has at most ${MAX_OPEN_PER_AGENT} open changesets.`, { hint })
    }
    const { blobs, goesOnFrom: _, ...content } = draft
    const record = { id: newId('cs'), agent, revision: 1, workHash: workHashOf(draft), call: cause.call }
    const times = { createdAt: Date.now(), updatedAt: Date.now() }
    const changeset: Changeset = { outcome: { status: 'queued' }, ...record, ...times, ...content, ...about }
    return store.transaction(() => {
      const stored = changesets.put(changeset, cause)
      changesets.setBlobs(stored.id, blobs)
      if (stored.session !== undefined) changesets.setLatest(agent, stored)
      return stored
    })
  }
}

function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error
  throw error
}
