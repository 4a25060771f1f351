import type { Cause } from '@shared/events'
import { codeOf, Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import type { Caller } from '../base/calls/call'
import type { Coordination } from '../coordination/coordination'
import type { Session } from '../coordination/sessions/session'
import type { Blobs } from '../base/git/fast-import'
import type { Store } from '../base/store/database'
import type { Remotes } from '../base/sync/remotes'
import { type Changeset, isHalfLanded, isOpen, type Predecessor, reworded } from './changesets/changeset'
import type { Changesets } from './changesets/changesets'
import { type Draft, NOTHING_TO_LAND, nothingToLand, requireFewFiles, workHashOf } from './changesets/draft'
import { draftFromChanges } from './changesets/from-changes'
import { draftFromCheckout } from './changesets/from-checkout'
import type { Pins } from './changesets/pins'
import { predecessorsOf } from './changesets/predecessors'
import type { Earlier } from './changesets/sent-versions'
import { follows, type Sequel, supersedes } from './changesets/succession'
import type { Decisions } from './decisions'
import { askedHashOf, type LandRequest, messageFor, sessionFor } from './land-request'
import { severalRemotes } from './publish/push'
import type { PullRequests } from './pull-requests/pull-requests'
import type { LandingQueue } from './queue/queue'
import type { WorktreeLands } from './worktree/worktree-lands'

// Each is held in memory and pinned in git, and an agent that has this many has lost its way.
const MAX_OPEN_PER_AGENT = 500

export interface IntakeParts {
  store: Store
  coordination: Coordination
  changesets: Changesets
  decisions: Decisions
  pins: Pins
  remotes: Remotes
  pullRequests: PullRequests
  queue: LandingQueue
  worktreeLands: WorktreeLands
}

interface NewWork {
  draft: Draft
  /** Missing if one is to be begun for this work. */
  session: Session | undefined
  /** The changesets that it may supersede. */
  open: readonly Changeset[]
  /** All that the agent had open when the request came. */
  earlier: readonly Earlier[]
  askedHash: string
}

/** Turns a request to land into a stored changeset in the queue: a new one, or the one that it repeats. */
export class Intake {
  readonly #parts: IntakeParts
  readonly #turns = new Map<string, Promise<unknown>>()

  constructor(parts: IntakeParts) {
    this.#parts = parts
  }

  /** One request of an agent at a time, so that a repeat finds the first even while that is being read. */
  receive(caller: Caller, request: LandRequest, cause: Cause): Promise<Changeset> {
    const { agent } = caller
    const received = (this.#turns.get(agent) ?? Promise.resolve()).then(() => this.#receive(caller, request, cause))
    const turn: Promise<unknown> = received
      .catch(() => {})
      .then(() => this.#turns.get(agent) === turn && this.#turns.delete(agent))
    this.#turns.set(agent, turn)
    return received
  }

  /** Lands a draft in an agent's name, outside any session, so that no overlap stops it. */
  submit(agent: string, draft: Draft, cause: Cause): Changeset {
    const changeset = this.#create(agent, draft, { done: false, askedHash: '' }, cause)
    this.#parts.queue.submit(changeset, cause)
    return changeset
  }

  async #receive(caller: Caller, request: LandRequest, cause: Cause): Promise<Changeset> {
    const { changesets, coordination, decisions } = this.#parts
    const { agent } = caller
    const { changes, paths, requestId } = request
    if (changes && paths) throw new Failure('invalid_arguments', 'Send "changes" or "paths", not both.')
    const askedHash = askedHashOf(request)
    const again = async (changeset: Changeset): Promise<Changeset> => {
      changesets.setLatest(agent, changeset)
      if (isOpen(changeset)) this.#amend(changeset, request)
      await decisions.retry(changeset, request.force === true, cause)
      return changeset
    }

    const named = this.#named(caller, request, askedHash)
    if (named && (await this.#hasOtherWorkOnDisk(caller, request, named))) throw requestIdReused(named)
    if (named) return again(named)
    const latest = changesets.latestOf(agent, askedHash)
    const isRepeat =
      latest?.outcome.status === 'landed' && (request.message?.trim() || latest.message) === latest.message
    const landedBefore = isRepeat && requestId === latest.requestId ? latest : undefined
    if (landedBefore && changes) return landedBefore

    const meant = coordination.sessions.optional(caller, landedBefore ? undefined : request.session)
    const isMine = (open: Changeset): boolean => {
      const live = coordination.sessions.findLive(open.session ?? '')
      return !live || (meant ? live === meant : !caller.replay || live.origin === 'commit')
    }
    const open = changesets.openOf(agent).filter((one) => one.session !== undefined && isMine(one))
    const canRepeat = (one: Changeset): boolean => ['queued', 'stopped', 'waiting'].includes(one.outcome.status)
    const sameCall = changes && open.find((one) => one.askedHash === askedHash && canRepeat(one))
    if (sameCall) return again(sameCall)

    const earlier = changesets.openOf(agent).map((one) => ({ ...one, blobs: changesets.blobsOf(one) }))
    let session: Session | undefined
    let draft: Draft
    try {
      session = coordination.sessions.unambiguous(caller, request.session)
      const aim = { ...request, message: messageFor(session, request) }
      const begun =
        session || changes || caller.replay ? undefined : await this.#parts.worktreeLands.begin(caller, aim, cause)
      session ??= begun?.session
      draft = begun?.draft ?? (await this.#draft(agent, session, request, earlier))
    } catch (error) {
      // The files on disk have nothing new, so this is the same call once more.
      if (landedBefore && [NOTHING_TO_LAND, 'session_ended'].includes(codeOf(error) ?? '')) return landedBefore
      throw error
    }
    if (draft.parts.length > 1 && draft.parts.some(({ project }) => this.#parts.remotes.remoteOf({ name: project })))
      throw severalRemotes()
    requireFewFiles(draft)
    const workHash = open.length > 0 ? workHashOf(draft) : undefined
    const sameWork = open.find((one) => one.workHash === workHash && (canRepeat(one) || hasSameStart(one, draft)))
    if (sameWork && (isOpen(sameWork) || sameWork.outcome.status === 'landed')) return again(sameWork)

    return this.#accept(caller, request, { draft, session, open, earlier, askedHash }, cause)
  }

  /** Stores new work, in its place among the agent's open changesets. */
  async #accept(caller: Caller, request: LandRequest, work: NewWork, cause: Cause): Promise<Changeset> {
    const { store, coordination, decisions, pullRequests, pins, queue } = this.#parts
    const { draft, session, open, askedHash } = work
    const { requestId } = request
    const done = request.done ?? session?.worktree === undefined
    const own = session ?? sessionFor(caller, draft, cause)
    const about = { session: own.id, model: own.model, taskKey: own.taskKey, requestId, askedHash, done }
    const [first] = draft.parts
    const parts = first && pullRequests.applies(first) ? [await pullRequests.redirect(first, own)] : draft.parts
    const isWholeTake = draft.source === 'worktree' && !request.paths
    const sequel = { ...draft, ...about, parts, isWholeTake, isOfTask: own.origin === 'task' }
    const { predecessors, blobs } = await this.#predecessors(sequel, work.earlier)
    const changeset = await store.transactionSoon(() => {
      if (!session) coordination.sessions.begin(own, cause)
      return this.#create(caller.agent, { ...draft, blobs }, { ...about, parts, follows: predecessors }, cause)
    })
    // The agent hears nothing of a replay, so a replay takes none of its work away.
    const replaced = caller.replay ? [] : open.filter((one) => supersedes(sequel, one))
    decisions.supersede(replaced, changeset, cause)
    if (pins.isExposed(changeset)) await pins.tryToPin([changeset])
    if (isOpen(changeset)) queue.submit(changeset, cause)
    return changeset
  }

  /** What new work follows, and its blobs with those of the versions that it goes on from. */
  async #predecessors(
    sequel: Sequel & Draft,
    open: readonly Earlier[],
  ): Promise<{ predecessors?: Predecessor[]; blobs: Blobs }> {
    const own = sequel.blobs
    const earlier = open.filter((one) => follows(sequel, one))
    if (earlier.length === 0) return { blobs: own }
    const all = new Map([...earlier.flatMap((one) => [...one.blobs]), ...own])
    const request = { ...sequel, earlier, blobs: all }
    const predecessors = await predecessorsOf(this.#parts.coordination.targets, request)
    const needed = new Set(predecessors.flatMap(({ versions }) => versions.map(({ change }) => change.blob)))
    return { predecessors, blobs: new Map([...all].filter(([oid]) => own.has(oid) || needed.has(oid))) }
  }

  /** The changeset that a request names by its id or its `request_id`, unless it brings changed work. */
  #named(caller: Caller, request: LandRequest, askedHash: string): Changeset | undefined {
    const { changesets, decisions, coordination } = this.#parts
    const { agent } = caller
    if (request.changeset !== undefined) {
      const changeset = decisions.own(agent, request.changeset)
      if (!request.changes || changeset.askedHash === askedHash) return changeset
      throw new Failure('invalid_arguments', `These are not the changes of ${changeset.id}.`, {
        hint: 'Send "changeset" alone to land it as it is, or "changes" alone for changed work.',
      })
    }
    const known = request.requestId === undefined ? undefined : changesets.ofRequest(agent, request.requestId)
    if (!known) return undefined
    const hasSameMessage = (request.message?.trim() || known.message) === known.message
    const work = request.changes ?? request.paths ?? coordination.sessions.optional(caller)?.worktree
    if (work === undefined && hasSameMessage && known.source !== 'worktree') return known
    if (!['landed', 'reverted'].includes(known.outcome.status)) return undefined
    if (known.askedHash === askedHash && (hasSameMessage || known.source !== 'worktree')) return known
    throw requestIdReused(known)
  }

  /** A call that takes its changes from disk reads the same whatever the files hold by now. */
  async #hasOtherWorkOnDisk(caller: Caller, request: LandRequest, known: Changeset): Promise<boolean> {
    if (request.changes || request.changeset !== undefined || known.outcome.status !== 'landed') return false
    try {
      const session = this.#parts.coordination.sessions.unambiguous(caller, request.session)
      return workHashOf(await this.#draft(caller.agent, session, request)) !== known.workHash
    } catch (error) {
      // With nothing that could land, it can only be a repeat.
      if (error instanceof Failure) return false
      throw error
    }
  }

  /** The same work, sent again, may come with a better message, another `done` or `create_ref`. */
  #amend(changeset: Changeset, { requestId, message, done, createRef }: LandRequest): void {
    const { changesets, queue } = this.#parts
    const isAtRest = !queue.ticketOf(changeset) && !isHalfLanded(changeset)
    const words = isAtRest ? message?.trim() : undefined
    const change = {
      ...(requestId !== undefined && { requestId }),
      ...(done !== undefined && { done }),
      ...(words && words !== changeset.message && reworded(changeset, words)),
    }
    if (Object.keys(change).length > 0) changesets.save(changeset, change)
    if (createRef && isAtRest)
      changesets.save(changeset, {
        parts: changeset.parts.map((part) => ({ ...part, createRef, isFirstBranch: false })),
      })
  }

  #draft(agent: string, session: Session | undefined, request: LandRequest, earlier?: Earlier[]): Promise<Draft> {
    const { coordination, worktreeLands } = this.#parts
    const { changes, paths } = request
    const aim = { ...request, session, agent, message: messageFor(session, request) }
    if (changes?.length) return draftFromChanges(coordination, { ...aim, changes, earlier })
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
    const { store, changesets } = this.#parts
    if (changesets.openOf(agent).length >= MAX_OPEN_PER_AGENT) {
      const hint = 'Land or withdraw some of them.'
      throw new Failure('too_many_changesets', `An agent has at most ${MAX_OPEN_PER_AGENT} open changesets.`, { hint })
    }
    const { blobs, goesOnFrom: _, ...content } = draft
    const now = Date.now()
    const record = { id: newId('cs'), agent, revision: 1, workHash: workHashOf(draft), call: cause.call }
    const changeset: Changeset = {
      ...record,
      ...content,
      ...about,
      outcome: { status: 'queued' },
      createdAt: now,
      updatedAt: now,
    }
    store.transaction(() => {
      changesets.setBlobs(changeset, blobs)
      if (changeset.session !== undefined) changesets.setLatest(agent, changeset)
      changesets.save(changeset, {}, cause)
    })
    return changeset
  }
}

function requestIdReused({ id }: Changeset): Failure {
  return new Failure('request_id_reused', `This request_id has landed other changes, as ${id}.`, {
    hint: 'Give each new changeset a request_id of its own.',
  })
}

function hasSameStart(a: Pick<Draft, 'parts'>, b: Pick<Draft, 'parts'>): boolean {
  const startOf = ({ parts }: Pick<Draft, 'parts'>): string =>
    JSON.stringify(parts.map((part) => [part.base, part.overrides]))
  return startOf(a) === startOf(b)
}
