import path from 'node:path'
import { Agents } from '../agents/agents'
import { CallTable } from '../calls/call-table'
import { Journal } from '../calls/journal'
import { Pause } from '../calls/pause'
import { Programs } from '../calls/programs'
import { ProjectLocks } from '../git/locks'
import { Repositories } from '../git/repository'
import { type Log, rotatingLog } from '../process/log'
import { Store } from '../store/database'
import { EventLog } from '../store/event-log'
import { Remotes } from '../sync/remotes'
import { Settings } from '../workspace/settings'
import { Workspace } from '../workspace/workspace'
import { DATABASE_FILE } from './state-folder'

/** What every part of a host is built on. */
export interface Core {
  root: string
  /** This workspace's own folder, outside every repository. */
  stateDir: string
  store: Store
  events: EventLog
  log: Log
  workspace: Workspace
  settings: Settings
  repositories: Repositories
  locks: ProjectLocks
  remotes: Remotes
  pause: Pause
  programs: Programs
  calls: CallTable
  agents: Agents
}

export function openCore(root: string, stateDir: string): Core {
  const workspace = new Workspace(root)
  const log = rotatingLog(path.join(stateDir, 'host.log'))
  const store = new Store(path.join(stateDir, DATABASE_FILE))
  const events = new EventLog(store)
  const settings = new Settings(workspace.root, store, events)
  const programs = new Programs(store, log)
  const calls = new CallTable(new Journal(store, log), programs, log)
  return {
    root: workspace.root,
    stateDir,
    store,
    events,
    log,
    workspace,
    settings,
    remotes: new Remotes(store, events, settings),
    repositories: new Repositories(),
    locks: new ProjectLocks(),
    pause: new Pause(store, events),
    programs,
    calls,
    agents: new Agents(store, events, calls),
  }
}
