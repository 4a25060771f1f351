import type { FetchHooks } from '../base/sync/remotes'
import { Pins } from '../landing/changesets/pins'
import { Decisions } from '../landing/decisions'
import { Inspection } from '../landing/inspection'
import { Intake } from '../landing/intake'
import { Life } from '../landing/life/life'
import { Waits } from '../landing/life/waits'
import type { Needs } from '../landing/parts'
import { Progress } from '../landing/progress'
import { followRemote } from '../landing/publish/follower'
import { Publisher } from '../landing/publish/publisher'
import { BranchWatch } from '../landing/pull-requests/branch-watch'
import { Admission } from '../landing/queue/admission'
import { Batch } from '../landing/queue/batch'
import { LandingQueue } from '../landing/queue/queue'
import { Verifier } from '../landing/queue/verifier'
import { Reverts } from '../landing/revert/reverts'
import { Assessment } from '../landing/review/assessment'
import { EarlyGates } from '../landing/review/early-gates'
import { Rounds } from '../landing/review/rounds'
import { Verdicts } from '../landing/review/verdicts'
import { forgetOldChangesets, Repacker } from '../landing/upkeep'
import { WorktreeLands } from '../landing/worktree/worktree-lands'
import { ReviewPolicy } from '../projects/review/policy'
import type { Core } from './core'
import { buildPullRequests, type PullRequestParts } from './pull-requests'

type Below = Needs<
  | 'coordination'
  | 'remotes'
  | 'machines'
  | 'worktrees'
  | 'edits'
  | 'checks'
  | 'health'
  | 'changesets'
  | 'clashes'
  | 'intents'
  | 'findTask'
>
type Acting = Needs<'intake' | 'decisions' | 'verdicts' | 'reverts' | 'life' | 'worktreeLands'>
type Reading = Needs<'changesets' | 'admission' | 'policy' | 'assessment' | 'inspection' | 'rounds' | 'progress'>

export interface Landing extends FetchHooks, Acting, Reading, PullRequestParts {
  /** A `brief` host asks no forge by itself. */
  start(brief: boolean): void
  tidy(signal: AbortSignal): Promise<void>
  close(): Promise<void>
}

/** Builds the parts that take a changeset from the request to the branch. */
export function buildLanding(core: Core, below: Below): Landing {
  const { store, events, log, settings, pause, locks, calls, agents } = core
  const { coordination, remotes, machines, worktrees, edits, checks, health } = below
  const { changesets, clashes, intents, findTask } = below
  const { targets } = coordination
  const ofBranches = buildPullRequests(core, below)
  const { forges, branches, pullRequests, forgeMirror, branchFollower } = ofBranches
  const admission = new Admission({ pullRequests, coordination, machines, settings, edits, changesets, clashes })
  const pins = new Pins({ store, log, targets, changesets })
  const policy = new ReviewPolicy(settings, targets)
  const assessment = new Assessment({ store, agents, coordination, changesets, policy })
  const repacker = new Repacker(log)
  const worktreeLands = new WorktreeLands({ worktrees, edits, coordination, changesets, log })
  const queue: LandingQueue = new LandingQueue(
    changesets,
    (tickets) => new Batch(batchParts, tickets).run(),
    (ticket) => verifier.isGated(ticket),
  )
  const life = new Life({
    store,
    coordination,
    health,
    changesets,
    assessment,
    intents,
    queue,
    worktreeLands,
    pullRequests,
  })
  const waits = new Waits({ pause, settings, changesets, intents, queue, life })
  const verifier: Verifier = new Verifier({ checks, log, calls, settings, targets, life, pins, queue })
  const publisher = new Publisher({ coordination, remotes, intents, life })
  const batchParts = {
    targets,
    remotes,
    publisher,
    intents,
    locks,
    log,
    changesets,
    life,
    waits,
    admission,
    assessment,
    pins,
    queue,
    verifier,
  }
  const decisions = new Decisions({ store, agents, coordination, changesets, admission, life, queue, pins })
  const inspection = new Inspection({ targets, changesets, pins })
  const rounds = new Rounds({ store, events, coordination, worktrees, changesets, assessment, inspection, findTask })
  const intake = new Intake({
    store,
    coordination,
    changesets,
    decisions,
    rounds,
    pins,
    remotes,
    pullRequests,
    queue,
    worktreeLands,
  })
  const branchWatch = new BranchWatch({ store, log, remotes, coordination, changesets, branches, intake })
  const verdicts = new Verdicts({ store, coordination, changesets, decisions, assessment, waits })
  const reverts = new Reverts({ coordination, changesets, decisions, intake, pullRequests })
  const progress = new Progress({ forgeMirror, coordination, changesets, life, queue, worktreeLands, verdicts })
  const earlyGates = new EarlyGates({ log, settings, targets, checks, changesets, life, queue, verifier })

  coordination.branchLogs.announced.listen(({ repository }) => repacker.noteBatch(repository))

  return {
    changesets,
    admission,
    life,
    policy,
    assessment,
    decisions,
    worktreeLands,
    ...ofBranches,
    progress,
    intake,
    verdicts,
    reverts,
    inspection,
    rounds,
    follow: (project) => followRemote({ targets, remotes, publisher, intents, locks, log }, project.name),
    afterFetch(project) {
      const fetched = targets.usable(project.name)
      if (fetched) repacker.noteBatch(fetched.repository)
      return branchWatch.look(project)
    },
    afterSync(project) {
      forges.renew(project.name)
      return branchFollower.read(project)
    },
    start(brief) {
      branches.start()
      if (!brief) branchFollower.start()
      worktreeLands.resume()
      waits.start()
      earlyGates.start()
    },
    tidy(signal) {
      branches.tidy()
      worktreeLands.resume()
      return forgetOldChangesets(store, changesets, pins, Date.now(), signal)
    },
    async close() {
      forges.close()
      await Promise.all([queue.close(), earlyGates.close(), repacker.close()])
      await Promise.all([verifier.close(), worktreeLands.close(), pins.close()])
      await branchFollower.close()
      waits.close()
    },
  }
}
