import path from 'node:path'
import { Agents } from '../base/agents/agents'
import { CallTable } from '../base/calls/call-table'
import { logCommands } from '../base/calls/command-events'
import { Journal } from '../base/calls/journal'
import { Pause } from '../base/calls/pause'
import { Programs } from '../base/calls/programs'
import { ProjectLocks } from '../base/git/locks'
import { Repositories } from '../base/git/repository'
import { type Log, rotatingLog } from '../base/process/log'
import { Store } from '../base/store/database'
import { EventLog } from '../base/store/event-log'
import { Settings } from '../base/workspace/settings'
import { DATABASE_FILE } from '../base/workspace/state-folder'
import { Workspace } from '../base/workspace/workspace'
import type { Foundation } from '../coordination/foundation'
import { structuralJoiner } from '../projects/merging/structural-joiner'
import { SyntaxThread } from '../projects/syntax/syntax-thread'

/** What every part of a host is built on. */
export interface Core extends Foundation<
  'store' | 'events' | 'log' | 'workspace' | 'settings' | 'repositories' | 'locks' | 'pause' | 'calls' | 'agents'
> {
  root: string
  /** This workspace's own folder, outside every repository. */
  stateDir: string
  programs: Programs
  syntax: SyntaxThread
}

export function hostLog(stateDir: string): Log {
  return rotatingLog(path.join(stateDir, 'host.log'))
}

export function openCore(root: string, stateDir: string, log = hostLog(stateDir)): Core {
  const workspace = new Workspace(root)
  const store = new Store(path.join(stateDir, DATABASE_FILE), log)
  const events = new EventLog(store)
  const settings = new Settings(workspace.root, store, events)
  const programs = new Programs(store, log)
  const calls = new CallTable(new Journal(store, log), programs, log)
  logCommands(calls, events, log)
  const syntax = new SyntaxThread(log)
  return {
    root: workspace.root,
    stateDir,
    store,
    events,
    log,
    workspace,
    settings,
    repositories: new Repositories(structuralJoiner(settings, syntax)),
    locks: new ProjectLocks(),
    pause: new Pause(store, events),
    programs,
    syntax,
    calls,
    agents: new Agents(store, events, calls),
  }
}
