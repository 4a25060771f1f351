import fs from 'node:fs'
import path from 'node:path'
import { BY_HOST, type Cause, HOST } from '@shared/events'
import { Failure } from '@shared/failure'
import { Turns } from '../../base/async/turns'
import type { Caller } from '../../base/calls/call'
import type { CallTable } from '../../base/calls/call-table'
import type { Coordination } from '../../coordination/coordination'
import { type Session, stateOf } from '../../coordination/sessions/session'
import type { Log } from '../../base/process/log'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import type { Project, WorktreePlace } from '../../base/workspace/project'
import { isInside } from '../../base/workspace/repository'
import type { Settings } from '../../base/workspace/settings'
import { linkedTreeAround, realFolder } from './adoption'
import { Commands } from './commands'
import { Folders } from './folders'
import { leasePorts, worktreeEnvironment } from './ports'
import { type WorktreeEvent, WorktreeRecords } from './records'
import { Runs } from './runs'
import { Rehearsals } from './set-up/rehearsals'
import { SetUps } from './set-up/set-ups'
import { Spares } from './spares/spares'
import { type Spare, Stock } from './spares/stock'
import { Trash } from './trash'
import {
  basesOf,
  headOf,
  type Heads,
  legacyOf,
  recordOf,
  requireOnDisk,
  standingOf,
  type Tree,
  type Worktree,
} from './worktree'

// A worktree is a whole checkout with its own watches, and every batch of lands looks at all of them.
const MAX_WORKTREES = 500

export interface WorktreesFoundation {
  stateDir: string
  store: Store
  events: EventLog
  log: Log
  settings: Settings
  calls: CallTable
}

/** What an agent says about where it works. */
export interface Wish {
  worktree?: boolean
  cwd?: string
  /** The folder of the agent's stdio relay, which counts when the agent names no `cwd`. */
  relayCwd?: string
}

/** What a new worktree holds in place of its session's base. */
interface Contents {
  heads?: Heads
  fill?: (tree: Tree) => Promise<Tree>
  /** Default: a new one. */
  folder?: string
  skipsSetUp?: boolean
}

/** Gives sessions their worktrees: made for them, or adopted. */
export class Worktrees {
  readonly records: WorktreeRecords
  readonly folders: Folders
  readonly commands: Commands
  readonly setUps: SetUps
  readonly runs: Runs
  /** The paths of the worktrees in which a program that we started is running. */
  readonly occupied = new Set<string>()
  /** By a worktree's path, and by the id of a session that is looking for a worktree. */
  readonly turns = new Turns()
  /** Teardowns, by folder. They may be slow, so they do not hold the worktree's turn. */
  readonly removals = new Turns()
  readonly #trash: Trash
  readonly #stock: Stock
  readonly #spares: Spares
  readonly #coordination: Coordination
  readonly #store: Store

  constructor({ stateDir, store, events, log, settings, calls }: WorktreesFoundation, coordination: Coordination) {
    this.#coordination = coordination
    this.#store = store
    const { targets } = coordination
    const records = (this.records = new WorktreeRecords(store, events))
    this.#trash = new Trash(path.join(stateDir, 'trash'), log)
    const folders = (this.folders = new Folders(stateDir, targets, settings, this.#trash))
    const commands = (this.commands = new Commands({ calls, settings }, targets))
    const isTaken = (folder: string): boolean => records.all().some((worktree) => worktree.folder === folder)
    this.#stock = new Stock(stateDir, { log, targets, folders, commands }, isTaken)
    this.#spares = new Spares({ settings, log }, targets, this.#stock)
    const rehearsals = new Rehearsals(settings, targets, this.#stock)
    this.setUps = new SetUps({ log, coordination, records, commands, rehearsals })
    this.runs = new Runs({ calls, records, commands, setUps: this.setUps })
  }

  /** Begins to keep spares, and goes on with the set-ups and deletions that the last host left unfinished. */
  async resume(): Promise<void> {
    await this.records.leaseMissingPorts()
    for (const worktree of this.records.present())
      if (worktree.setup === 'running' && this.#coordination.sessions.findLive(worktree.session))
        this.setUps.start(worktree, BY_HOST)
    this.#trash.empty()
    this.#spares.open()
  }

  async close(): Promise<void> {
    await Promise.all([this.#spares.close(), this.setUps.close(), this.turns.idle()])
    await Promise.all([this.removals.idle(), this.#stock.close()])
    await this.#trash.close()
  }

  of(session: Session | undefined): Worktree | undefined {
    const worktree = session && this.records.get(session.id)
    return worktree?.state === 'present' ? worktree : undefined
  }

  /** Whatever reads or moves a worktree as a whole takes its turn. `work` gets the record as it is by then. */
  inTurn<T>(worktree: Worktree, work: (current: Worktree) => T | Promise<T>): Promise<T> {
    return this.turns.run(worktree.path, () => work(this.records.current(worktree)))
  }

  /** For a caller whose session has a worktree: the folder of each project in it, which throws if that has gone. */
  foldersOf(caller: Caller, session?: string): ((project: Project) => WorktreePlace | undefined) | undefined {
    const { sessions } = this.#coordination
    if (session === undefined && !sessions.liveOf(caller.agent).some((one) => this.of(one))) return undefined
    const worktree = this.of(sessions.unambiguous(caller, session))
    if (!worktree) return undefined
    return (project) => {
      const tree = worktree.trees.find((one) => one.project === project.name)
      if (!tree) return undefined
      requireOnDisk(tree)
      this.setUps.share(worktree)
      return { dir: tree.dir, env: worktreeEnvironment(project.dir, worktree.port) }
    }
  }

  /** The live session that Swarmdeck began for the agent's running program. */
  launchedSessionOf(agent: string): Session | undefined {
    const live = [...this.#coordination.sessions.liveOf(agent)]
    return live.find(({ worktree }) => worktree !== undefined && this.occupied.has(worktree))
  }

  /** Whether a caller's folder is in a worktree, which its next session would adopt. */
  surrounds({ agent, cwd }: Caller): boolean {
    const dir = this.#whereabouts(agent, { relayCwd: cwd })
    return dir !== undefined && Object.values(this.#around(dir)).some(Boolean)
  }

  /** The worktree that a session has, adopts or is made, if any. */
  open(asking: Session, wish: Wish, cause: Cause): Promise<Worktree | undefined> {
    return this.turns.run(asking.id, async () => {
      const session = this.#coordination.sessions.current(asking)
      const known = this.of(session)
      if (known) known.trees.forEach(requireOnDisk)
      return (
        known ?? (await this.#adopt(session, wish, cause)) ?? (wish.worktree ? this.make(session, cause) : undefined)
      )
    })
  }

  async make(session: Session, cause: Cause, contents?: Contents): Promise<Worktree> {
    // The folder's last worktree may still be in its teardown.
    if (contents?.folder !== undefined) await this.removals.idle(contents.folder)
    const halfMade = this.records.get(session.id)
    if (halfMade?.state === 'making') {
      await this.inTurn(halfMade, async () => {
        await this.folders.remove(halfMade, 'making')
        this.records.forget(halfMade)
      })
    }
    if (this.records.all().filter(({ state, folder }) => state !== 'left' && folder).length >= MAX_WORKTREES) {
      throw new Failure('too_many_worktrees', `A workspace has at most ${MAX_WORKTREES} worktrees.`, {
        hint: 'End the sessions that are done, or work without one by sending "changes".',
      })
    }
    const heads = new Map([...basesOf(session), ...(contents?.heads ?? [])])
    const canBeSpare = !contents && heads.size === session.projects.length
    const spare = canBeSpare ? await this.#spares.take(heads, (one) => this.#give(one, session, cause)) : undefined
    if (spare) return spare
    this.#requireLive(session)
    const name = contents?.folder === undefined ? `${session.agent}-${session.id}` : path.basename(contents.folder)
    const site = this.folders.plan(name, session.projects)
    let worktree = recordOf(site, session)
    this.records.put(worktree)
    await this.inTurn(worktree, async () => {
      try {
        worktree = { ...worktree, ...(await this.folders.make(worktree, { heads, fill: contents?.fill })) }
      } catch (error) {
        // If this fails too, the record stays, and upkeep tries again.
        await this.folders.remove(worktree, 'making').then(
          () => this.records.forget(worktree),
          () => {},
        )
        throw error
      }
      this.#assign(worktree, session, undefined, { verb: 'made', cause })
      if (!contents?.skipsSetUp) this.setUps.start(worktree, cause, !contents)
    })
    return this.records.current(worktree)
  }

  /** A worktree has one session at a time, or each would take the other's edits for an overlap. */
  handOver(wanted: Worktree, session: Session, cause: Cause): Promise<Worktree | undefined> {
    const { sessions, mailbox } = this.#coordination
    return this.inTurn(wanted, async (old) => {
      if (old.state !== 'present') return undefined
      const trees = old.trees.map((tree) => ({ ...tree, saved: undefined, kept: undefined }))
      const bases = await this.#basesIn(trees, session, sessions.find(old.session))
      const [former, latest] = [sessions.findLive(old.session), this.records.current(old)]
      const own = { session: session.id, agent: session.agent, trees, restoredAs: undefined }
      const worktree = { ...latest, ...own, ...legacyOf(latest) }
      this.#store.transaction(() => {
        this.records.put({ ...latest, state: 'left', unsynced: [], restoredAs: session.id })
        if (former) sessions.update(former, { worktree: undefined, edited: [] }, cause)
        this.#assign(worktree, session, bases, { verb: 'adopted', cause })
        if (!former || former.agent === session.agent) return
        const text = `${session.agent} has started a task in ${old.path}, which is no longer your session's worktree.`
        mailbox.post(former.agent, { agent: HOST, untrusted: { text } }, cause)
      })
      return worktree
    })
  }

  async #adopt(session: Session, wish: Wish, cause: Cause): Promise<Worktree | undefined> {
    const dir = this.#whereabouts(session.agent, wish)
    if (dir === undefined || this.#stock.holds(dir)) return undefined
    const { tree, known } = this.#around(dir)
    const holder = known && this.#coordination.sessions.findLive(known.session)
    if (known && holder && holder.agent !== session.agent && stateOf(holder) === 'active') {
      const hint = 'Ask for one of your own with "worktree": true.'
      if (wish.cwd !== undefined)
        throw new Failure('worktree_taken', `${holder.agent} works in ${known.path}.`, { hint })
      // A client that was restarted is a new agent in the same folder. But what we made for another stays theirs.
      if (known.folder !== undefined) return undefined
    }
    const taken = known && (await this.handOver(known, session, cause))
    if (taken || !tree || known?.folder !== undefined) return taken
    const foundAt = await headOf(this.#coordination.targets.project(tree.project), tree)
    const site = { path: tree.dir, trees: [{ ...tree, foundAt }], port: await leasePorts(tree.dir) }
    const worktree = recordOf(site, session)
    this.#assign(worktree, session, await this.#basesIn([tree], session), { verb: 'adopted', cause })
    return this.records.current(worktree)
  }

  #give(spare: Spare, session: Session, cause: Cause): Worktree {
    this.#requireLive(session)
    const worktree = { ...recordOf(spare, session), setup: spare.setup }
    this.#assign(worktree, session, undefined, { verb: 'made', cause })
    return this.records.current(worktree)
  }

  /** A worktree that is given to a session after its end would not be retired. */
  #requireLive({ id }: Session): void {
    if (!this.#coordination.sessions.findLive(id)) throw new Failure('session_ended', `The session ${id} has ended.`)
  }

  /** The linked worktree that holds a folder, and our record of the worktree that does. */
  #around(dir: string): { tree?: Tree; known?: Worktree } {
    const tree = linkedTreeAround(this.#coordination.targets, dir)
    const holds = (one: Worktree): boolean =>
      tree ? one.trees.some((own) => own.dir === tree.dir) : one.folder !== undefined && isInside(one.path, dir)
    return { tree, known: this.records.present().find(holds) }
  }

  #whereabouts(agent: string, { worktree, cwd, relayCwd }: Wish): string | undefined {
    if (cwd !== undefined) return realFolder(cwd)
    if (worktree === false) return undefined
    if (relayCwd !== undefined && fs.existsSync(relayCwd)) return realFolder(relayCwd)
    if (this.occupied.size === 0) return undefined
    return this.records.present().find((one) => one.agent === agent && this.occupied.has(one.path))?.path
  }

  /** A worktree that was there before the session has its own base: where it left the target. */
  async #basesIn(trees: readonly Tree[], session: Session, former?: Session): Promise<Session['bases']> {
    const bases = { ...session.bases }
    for (const tree of trees) {
      const aim = { base: former?.bases[tree.project]?.commit }
      const { fork } = await standingOf(this.#coordination.targets, session, tree, aim)
      bases[tree.project] = { ref: bases[tree.project]?.ref, commit: fork }
    }
    return bases
  }

  #assign(worktree: Worktree, session: Session, bases: Session['bases'] | undefined, event: WorktreeEvent): void {
    const projects = [...new Set(worktree.trees.map((tree) => tree.project))]
    const change = { worktree: worktree.path, projects, ...(bases && { bases }) }
    this.#store.transaction(() => {
      this.records.put({ ...worktree, state: 'present' }, event)
      this.#coordination.sessions.update(session, change, event.cause)
    })
  }
}
