import type { Store } from '../base/store/database'
import type { Foundation } from './foundation'
import { BranchLogs } from './lands/branch-log'
import { Lands } from './lands/lands'
import { Mailbox } from './notices/mailbox'
import { Notices } from './notices/notices'
import { type Forecasts, OverlapFinder } from './notices/overlap-finder'
import { SeenBook } from './notices/seen'
import { ReadVersions } from './read-versions'
import { type Enlist, Sessions } from './sessions/sessions'
import { type StartsFrom, Tasks } from './sessions/tasks'
import { Targets } from './targets'
import { expireSessions, forgetOldSessions } from './upkeep'

interface CoordinationParts extends Foundation<
  'store' | 'events' | 'workspace' | 'settings' | 'repositories' | 'remotes' | 'agents'
> {
  forecasts: Forecasts
  /** Runs in the transaction in which an agent starts or resumes a task. */
  onTaskStart: (agent: string) => void
  enlist: Enlist
  startsFrom: StartsFrom
}

/** Who is working on what, and who has been told. */
export class Coordination {
  readonly targets: Targets
  readonly readVersions: ReadVersions
  readonly sessions: Sessions
  readonly tasks: Tasks
  readonly branchLogs = new BranchLogs()
  readonly lands: Lands
  readonly overlaps: OverlapFinder
  readonly seen: SeenBook
  readonly mailbox: Mailbox
  readonly notices: Notices
  readonly #store: Store

  constructor(parts: CoordinationParts) {
    const { store, events, workspace, settings, repositories, remotes, agents, forecasts } = parts
    this.#store = store
    this.targets = new Targets(workspace, settings, repositories, remotes)
    this.readVersions = new ReadVersions(store)
    this.sessions = new Sessions(store, events, agents, parts.enlist)
    this.tasks = new Tasks(store, this.sessions, this.targets, parts.onTaskStart, parts.startsFrom)
    this.lands = new Lands(store)
    const { sessions, targets, branchLogs, lands } = this
    this.overlaps = new OverlapFinder({ sessions, targets, branchLogs, lands, settings, forecasts })
    this.seen = new SeenBook(store, events)
    this.mailbox = new Mailbox(store, events)
    this.notices = new Notices(this.overlaps, this.seen, this.mailbox)
  }

  /** The `needed` sessions stay, however long ago they ended. */
  async tidy(signal: AbortSignal, needed: readonly string[], now = Date.now()): Promise<void> {
    this.sessions.saveActivity()
    expireSessions(this.sessions, now)
    this.readVersions.tidy(now)
    this.lands.tidy(now)
    await forgetOldSessions(this.#store, now, signal, needed)
  }
}
