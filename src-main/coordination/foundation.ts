import type { Agents } from '../base/agents/agents'
import type { CallTable } from '../base/calls/call-table'
import type { Pause } from '../base/calls/pause'
import type { ProjectLocks } from '../base/git/locks'
import type { Repositories } from '../base/git/repository'
import type { Log } from '../base/process/log'
import type { Store } from '../base/store/database'
import type { EventLog } from '../base/store/event-log'
import type { Remotes } from '../base/sync/remotes'
import type { Settings } from '../base/workspace/settings'
import type { Watcher } from '../base/workspace/watch'
import type { Workspace } from '../base/workspace/workspace'
import type { Coordination } from './coordination'
import type { Sessions } from './sessions/sessions'
import type { Targets } from './targets'

interface Parts {
  store: Store
  events: EventLog
  log: Log
  workspace: Workspace
  settings: Settings
  watcher: Watcher
  repositories: Repositories
  locks: ProjectLocks
  remotes: Remotes
  calls: CallTable
  pause: Pause
  agents: Agents
  coordination: Coordination
  targets: Targets
  sessions: Sessions
}

/** The named parts of base/ and coordination/, for a class that is handed several of them. */
export type Foundation<Name extends keyof Parts = keyof Parts> = Pick<Parts, Name>
