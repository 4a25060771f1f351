import type { FetchHooks, Remotes } from '../base/sync/remotes'
import type { Coordination } from '../coordination/coordination'
import type { Machines } from '../coordination/machines/machines'
import type { Changeset } from '../landing/changesets/changeset'
import type { Changesets } from '../landing/changesets/changesets'
import { Pins } from '../landing/changesets/pins'
import { Decisions } from '../landing/decisions'
import { Inspection } from '../landing/inspection'
import { Intake } from '../landing/intake'
import { causeOf, Progress } from '../landing/progress'
import { followRemote } from '../landing/publish/follower'
import type { Intents } from '../landing/publish/intents'
import { Publisher } from '../landing/publish/publisher'
import { PullRequests } from '../landing/pull-requests/pull-requests'
import { Admission } from '../landing/queue/admission'
import { Batch } from '../landing/queue/batch'
import { Holds } from '../landing/queue/holds'
import { Outcomes } from '../landing/queue/outcomes'
import { LandingQueue } from '../landing/queue/queue'
import { Verifier } from '../landing/queue/verifier'
import { Reverts } from '../landing/revert/reverts'
import { Assessment } from '../landing/review/assessment'
import { Verdicts } from '../landing/review/verdicts'
import { forgetOldChangesets, Repacker } from '../landing/upkeep'
import { WorktreeLands } from '../landing/worktree/worktree-lands'
import type { Checks } from '../projects/checks/checks'
import type { Health } from '../projects/checks/health'
import { isOwnersFile } from '../projects/review/owners'
import { ReviewPolicy } from '../projects/review/policy'
import type { LiveEdits } from '../projects/worktrees/edits/live-edits'
import type { Worktrees } from '../projects/worktrees/worktrees'
import type { Core } from './core'

interface Below {
  coordination: Coordination
  remotes: Remotes
  machines: Machines
  worktrees: Worktrees
  edits: LiveEdits
  checks: Checks
  health: Health
  changesets: Changesets
  intents: Intents
}

export interface Landing extends FetchHooks {
  changesets: Changesets
  admission: Admission
  outcomes: Outcomes
  policy: ReviewPolicy
  assessment: Assessment
  decisions: Decisions
  worktreeLands: WorktreeLands
  pullRequests: PullRequests
  progress: Progress
  intake: Intake
  verdicts: Verdicts
  reverts: Reverts
  inspection: Inspection
  start(): void
  tidy(signal: AbortSignal): Promise<void>
  close(): Promise<void>
}

/** Builds the parts that take a changeset from the request to the branch. */
export function buildLanding({ store, log, settings, pause, locks, calls, agents }: Core, below: Below): Landing {
  const { coordination, remotes, machines, worktrees, edits, checks, health, changesets, intents } = below
  const { targets, sessions } = coordination
  const admission = new Admission({ coordination, machines, settings, pause, edits, changesets })
  const outcomes = new Outcomes(store, changesets, coordination)
  const pins = new Pins({ store, log }, changesets, targets)
  const policy = new ReviewPolicy(settings, targets)
  const assessment = new Assessment({ store, agents, coordination, changesets, policy })
  const repacker = new Repacker(log)
  const publisher = new Publisher(coordination, remotes, intents, (moved) =>
    outcomes.settleMoves(moved, (changeset) => queue.ticketOf(changeset)?.cause ?? causeOf(changeset)),
  )
  const holds = new Holds((changeset) => progress.resubmit(changeset))
  const queue: LandingQueue = new LandingQueue((tickets) =>
    new Batch(
      { log, locks, remotes, targets, changesets, admission, outcomes, pins, publisher, assessment, verifier, holds },
      tickets,
    ).run(),
  )
  const verifier = new Verifier({ checks, log, calls, settings, targets, outcomes, pins, queue })
  const decisions = new Decisions({ store, coordination, changesets, admission, outcomes, publisher, queue, pins })
  const worktreeLands = new WorktreeLands({ worktrees, edits, coordination, changesets, log })
  const pullRequests = new PullRequests({ store, log, settings, remotes }, coordination)
  const progress: Progress = new Progress({ sessions, changesets, intents, outcomes, queue, worktreeLands })
  const intake = new Intake({
    store,
    coordination,
    changesets,
    decisions,
    pins,
    remotes,
    pullRequests,
    queue,
    worktreeLands,
  })
  const release = (changeset: Changeset): void => progress.release('review', [changeset])
  const verdicts = new Verdicts({ store, coordination, changesets, decisions, assessment, release })
  const reverts = new Reverts({ coordination, changesets, decisions, intake, pullRequests })
  const inspection = new Inspection(targets, changesets, pins)

  outcomes.changed.listen((changeset) => {
    const { agent, outcome, files, parts } = changeset
    progress.releaseFollowers(agent)
    if (outcome.status !== 'landed') return
    worktreeLands.noteLand(changeset)
    pullRequests.noteLand(changeset)
    if (files.some(isOwnersFile)) progress.release('review')
    for (const { project, ref, landed } of parts) health.landed(project, ref, landed?.from ?? null)
  })
  pause.resumed.listen(() => progress.release('pause'))
  settings.changed.listen(() => progress.release('trust'))
  settings.changed.listen(() => progress.release('review'))
  coordination.branchLogs.announced.listen(({ repository }) => repacker.noteBatch(repository))

  return {
    changesets,
    admission,
    outcomes,
    policy,
    assessment,
    decisions,
    worktreeLands,
    pullRequests,
    progress,
    intake,
    verdicts,
    reverts,
    inspection,
    follow: (project) => followRemote({ targets, remotes, publisher, locks, log }, project.name),
    afterFetch(project) {
      const fetched = targets.usable(project.name)
      if (fetched) repacker.noteBatch(fetched.repository)
      return pullRequests.look(project)
    },
    start() {
      pullRequests.start()
      worktreeLands.resume()
      progress.start()
    },
    tidy(signal) {
      worktreeLands.resume()
      return forgetOldChangesets(store, changesets, pins, Date.now(), signal)
    },
    async close() {
      await Promise.all([queue.close(), repacker.close()])
      await Promise.all([worktreeLands.close(), pins.close()])
      holds.close()
    },
  }
}
