import type { Forges } from '../base/sync/forges/forges'
import type { Foundation } from '../coordination/foundation'
import type { Machines } from '../coordination/machines/machines'
import type { Checks } from '../projects/checks/checks'
import type { Health } from '../projects/checks/health'
import type { ReviewPolicy } from '../projects/review/policy'
import type { LiveEdits } from '../projects/worktrees/edits/live-edits'
import type { Worktrees } from '../projects/worktrees/worktrees'
import type { Changesets } from './changesets/changesets'
import type { Pins } from './changesets/pins'
import type { ClashForecast } from './clashes/clash-forecast'
import type { Decisions } from './decisions'
import type { Inspection } from './inspection'
import type { Intake } from './intake'
import type { Life } from './life/life'
import type { Waits } from './life/waits'
import type { Progress } from './progress'
import type { Intents } from './publish/intents'
import type { Publisher } from './publish/publisher'
import type { BranchFollower } from './pull-requests/follower'
import type { ForgeMirror } from './pull-requests/forge-mirror'
import type { FindTask } from './pull-requests/pull-request'
import type { PullRequests } from './pull-requests/pull-requests'
import type { PullRequestRecords } from './pull-requests/records'
import type { Admission } from './queue/admission'
import type { LandingQueue } from './queue/queue'
import type { Verifier } from './queue/verifier'
import type { Reverts } from './revert/reverts'
import type { Assessment } from './review/assessment'
import type { Rounds } from './review/rounds'
import type { Verdicts } from './review/verdicts'
import type { WorktreeLands } from './worktree/worktree-lands'

/** What the classes of landing are built from: first what lies below landing, then its own, from the bottom up. */
interface Parts extends Foundation {
  forges: Forges
  findTask: FindTask
  machines: Machines
  worktrees: Worktrees
  edits: LiveEdits
  checks: Checks
  health: Health
  policy: ReviewPolicy

  changesets: Changesets
  clashes: ClashForecast
  intents: Intents
  pins: Pins
  branches: PullRequestRecords
  pullRequests: PullRequests
  forgeMirror: ForgeMirror
  branchFollower: BranchFollower
  admission: Admission
  assessment: Assessment
  worktreeLands: WorktreeLands
  queue: LandingQueue
  life: Life
  waits: Waits
  verifier: Verifier
  publisher: Publisher
  decisions: Decisions
  inspection: Inspection
  rounds: Rounds
  intake: Intake
  verdicts: Verdicts
  reverts: Reverts
  progress: Progress
}

/** Each class names the parts that it needs, and host/landing.ts hands it those. */
export type Needs<Name extends keyof Parts> = Pick<Parts, Name>
