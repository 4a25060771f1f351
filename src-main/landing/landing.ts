import type { WaitReason } from '@shared/changesets'
import { type Cause, HOST } from '@shared/events'
import type { Agents } from '../base/agents/agents'
import type { Call, Caller } from '../base/calls/call'
import type { CallTable } from '../base/calls/call-table'
import type { Pause } from '../base/calls/pause'
import { Checks } from '../projects/checks/checks'
import type { Coordination } from '../coordination/coordination'
import type { ProjectLocks } from '../base/git/locks'
import type { Log } from '../base/process/log'
import { isOwnersFile } from '../projects/review/owners'
import { ReviewPolicy } from '../projects/review/policy'
import type { Store } from '../base/store/database'
import type { EventLog } from '../base/store/event-log'
import type { Remotes } from '../base/sync/remotes'
import type { Settings } from '../base/workspace/settings'
import type { Changeset } from './changesets/changeset'
import { Changesets } from './changesets/changesets'
import { Pins } from './changesets/pins'
import { hasOutdatedWait, isOnItsWay } from './changesets/succession'
import { ConflictForecast } from './conflict-forecast'
import { Decisions } from './decisions'
import { Inspection } from './inspection'
import { Intake } from './intake'
import { followRemote } from './publish/follower'
import { Intents } from './publish/intents'
import { Publisher } from './publish/publisher'
import { PullRequests } from './pull-requests/pull-requests'
import { Admission } from './queue/admission'
import { Batch } from './queue/batch'
import { Holds } from './queue/holds'
import { Outcomes } from './queue/outcomes'
import { LandingQueue } from './queue/queue'
import { Verifier } from './queue/verifier'
import { Reverts } from './revert/reverts'
import { Assessment } from './review/assessment'
import { Verdicts } from './review/verdicts'
import { forgetOldChangesets, Repacker } from './upkeep'
import { WorktreeLands, type WorktreeLinks } from './worktree/worktree-lands'

// Short of the 50 s after which a call answers `running`.
export const MAX_WAIT_S = 45

interface Foundation {
  store: Store
  events: EventLog
  log: Log
  settings: Settings
  pause: Pause
  locks: ProjectLocks
  remotes: Remotes
  stateDir: string
  calls: CallTable
  agents: Agents
}

/** Changesets, from the request to the branch. */
export class Landing {
  readonly changesets: Changesets
  readonly admission: Admission
  readonly outcomes: Outcomes
  readonly decisions: Decisions
  readonly intake: Intake
  readonly inspection: Inspection
  readonly worktreeLands: WorktreeLands
  readonly checks: Checks
  readonly policy: ReviewPolicy
  readonly assessment: Assessment
  readonly verdicts: Verdicts
  readonly reverts: Reverts
  readonly pullRequests: PullRequests
  readonly #store: Store
  readonly #coordination: Coordination
  readonly #queue: LandingQueue
  readonly #intents: Intents
  readonly #pins: Pins
  readonly #holds = new Holds((changeset) => this.#resubmit(changeset))
  readonly #repacker: Repacker

  constructor(foundation: Foundation, coordination: Coordination, { worktrees, edits }: WorktreeLinks) {
    const { store, events, log, settings, pause, locks, remotes } = foundation
    const { targets } = coordination
    const changesets = (this.changesets = new Changesets(store, events))
    const admission = (this.admission = new Admission(coordination, settings, pause, edits, changesets))
    const outcomes = (this.outcomes = new Outcomes(store, changesets, coordination))
    const pins = (this.#pins = new Pins(foundation, changesets, targets))
    const checks = (this.checks = new Checks(foundation))
    const policy = (this.policy = new ReviewPolicy(settings, targets))
    const assessment = (this.assessment = new Assessment({ ...foundation, coordination, changesets, policy }))
    this.#store = store
    this.#coordination = coordination
    this.#intents = new Intents(store)
    this.#repacker = new Repacker(log)
    const publisher = new Publisher(coordination, remotes, this.#intents, (moved) =>
      outcomes.settleMoves(moved, (changeset) => this.#queue.ticketOf(changeset)?.cause ?? causeOf(changeset)),
    )
    const parts = {
      store,
      log,
      locks,
      remotes,
      coordination,
      targets,
      changesets,
      admission,
      outcomes,
      pins,
      publisher,
      assessment,
    }
    const queue = (this.#queue = new LandingQueue((tickets) =>
      new Batch({ ...parts, verifier, holds: this.#holds }, tickets).run(),
    ))
    const verifier: Verifier = new Verifier({ ...foundation, ...parts, checks, queue })
    const decisions = (this.decisions = new Decisions({ ...parts, queue }))
    const worktreeLands = (this.worktreeLands = new WorktreeLands({ worktrees, edits, coordination, changesets, log }))
    const pullRequests = (this.pullRequests = new PullRequests(foundation, coordination))
    this.intake = new Intake({ ...parts, pullRequests, queue, worktreeLands, decisions })
    this.verdicts = new Verdicts({ ...parts, decisions, release: (changeset) => this.release('review', [changeset]) })
    this.reverts = new Reverts({ ...parts, decisions, pullRequests, intake: this.intake })
    this.inspection = new Inspection(targets, changesets, pins)

    const forecast = new ConflictForecast(coordination, edits, changesets)
    coordination.overlaps.predictConflict = (mine, theirs, path) => forecast.predict(mine, theirs, path)
    edits.isUnsettled = (name) =>
      [...this.#intents.abandoned].some(({ moves }) => moves.some(({ project }) => project === name))
    outcomes.changed.listen((changeset) => changeset.outcome.status === 'landed' && worktreeLands.noteLand(changeset))
    outcomes.changed.listen((changeset) => changeset.outcome.status === 'landed' && pullRequests.noteLand(changeset))
    remotes.follow = (project) => followRemote(parts, project.name)
    remotes.afterFetch = (project) => {
      const fetched = targets.usable(project.name)
      if (fetched) this.#repacker.noteBatch(fetched.repository)
      return pullRequests.look(project)
    }
    outcomes.changed.listen(({ agent }) => this.#releaseFollowers(agent))
    pause.resumed.listen(() => this.release('pause'))
    settings.changed.listen(() => this.release('trust'))
    settings.changed.listen(() => this.release('review'))
    outcomes.changed.listen(({ outcome, files }) => {
      if (outcome.status === 'landed' && files.some(isOwnersFile)) this.release('review')
    })
    coordination.tasks.started.listen((agent) => changesets.setLatest(agent, undefined))
    coordination.branchLogs.announced.listen(({ repository }) => this.#repacker.noteBatch(repository))
  }

  /** Goes on with what the last host left. An interrupted publish is settled by the first batch on its branch. */
  start(): void {
    const { sessions } = this.#coordination
    this.pullRequests.start()
    this.worktreeLands.resume()
    const interrupted = [...this.#intents.abandoned].flatMap(({ moves }) => moves).flatMap(({ members }) => members)
    const inDoubt = new Set(interrupted.map((member) => member.changeset))
    for (const changeset of this.changesets.open()) {
      const { status } = changeset.outcome
      const session = sessions.findLive(changeset.session ?? '')
      if (session && status !== 'queued' && status !== 'failed')
        sessions.setPending(session, changeset.id, changeset.files)
      if (isOnItsWay(changeset) || inDoubt.has(changeset.id)) this.#resubmit(changeset)
    }
  }

  /** Sends the changesets that wait for `reason` through the queue again. */
  release(reason: WaitReason, among = this.changesets.open()): void {
    for (const changeset of among) this.#resubmitIf(changeset, () => changeset.outcome.waiting_for === reason)
  }

  /** Resolves when its pass through the queue is over, at the latest after 45 s. A cancel ends the wait alone. */
  async passed(changeset: Changeset, signal?: AbortSignal): Promise<void> {
    await waitUntil(MAX_WAIT_S, signal, async () => {
      for (let ticket = this.#queue.ticketOf(changeset); ticket; ticket = this.#queue.ticketOf(changeset))
        await ticket.finished
      await this.worktreeLands.followed(changeset)
    })
  }

  /** The same for the agent's own call, which tells it the outcome. */
  answered(changeset: Changeset, { replay }: Caller, call: Call): Promise<void> {
    const pass = (): Promise<void> => this.passed(changeset, call.signal)
    return replay ? pass() : this.outcomes.heardDuring(changeset, pass)
  }

  /** Resolves when it no longer waits, at the latest after `seconds`. */
  async decided(changeset: Changeset, seconds: number, signal: AbortSignal): Promise<void> {
    const over = new AbortController()
    await waitUntil(seconds, signal, async () => {
      while (!over.signal.aborted && isOnItsWay(changeset)) await this.outcomes.changed.next(over.signal)
      await this.worktreeLands.followed(changeset)
    }).finally(() => over.abort('over'))
  }

  tidy(signal: AbortSignal, now = Date.now()): Promise<void> {
    this.worktreeLands.resume()
    return forgetOldChangesets(this.#store, this.changesets, this.#pins, now, signal)
  }

  async close(): Promise<void> {
    await Promise.all([this.#queue.close(), this.#repacker.close()])
    await Promise.all([this.worktreeLands.close(), this.#pins.close()])
    this.#holds.close()
  }

  /** Looks again at each changeset of an agent that waits behind another. */
  #releaseFollowers(agent: string): void {
    for (const follower of this.changesets.openOf(agent).filter(({ outcome }) => outcome.behind !== undefined)) {
      const isDue = (): boolean => hasOutdatedWait(follower, this.changesets.openOf(agent))
      // An outcome is told inside its transaction.
      queueMicrotask(() => this.#resubmitIf(follower, isDue))
    }
  }

  /** If the changeset is in the queue now, this is decided when that pass ends. */
  #resubmitIf(changeset: Changeset, isDue: () => boolean): void {
    const again = (): void => {
      if (isDue()) this.#resubmit(changeset)
    }
    const ticket = this.#queue.ticketOf(changeset)
    if (ticket) void ticket.finished.then(again)
    else again()
  }

  #resubmit(changeset: Changeset): void {
    this.#queue.submit(changeset, causeOf(changeset))
  }
}

function causeOf({ call }: Changeset): Cause {
  return { actor: HOST, call }
}

async function waitUntil(seconds: number, signal: AbortSignal | undefined, wait: () => Promise<void>): Promise<void> {
  if (signal?.aborted) return
  let giveUp = (): void => {}
  const givenUp = new Promise<void>((resolve) => (giveUp = resolve))
  const timer = setTimeout(giveUp, seconds * 1000)
  signal?.addEventListener('abort', giveUp)
  await Promise.race([wait(), givenUp])
  clearTimeout(timer)
  signal?.removeEventListener('abort', giveUp)
}
