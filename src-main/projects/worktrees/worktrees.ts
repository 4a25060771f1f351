import fs from 'node:fs'
import path from 'node:path'
import { type Cause, HOST } from '@shared/events'
import { Failure } from '@shared/failure'
import { Turns } from '../../base/async/turns'
import type { Caller } from '../../base/calls/call'
import type { CallTable } from '../../base/calls/call-table'
import type { Coordination } from '../../coordination/coordination'
import { type Session, stateOf } from '../../coordination/sessions/session'
import type { Log } from '../../base/process/log'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import type { Project } from '../../base/workspace/project'
import { isInside } from '../../base/workspace/repository'
import type { Settings } from '../../base/workspace/settings'
import { linkedTreeAround, realFolder } from './adoption'
import { Folders } from './folders'
import { type WorktreeEvent, WorktreeRecords } from './records'
import { SetUps } from './set-up'
import { headOf, legacyOf, requireOnDisk, standingOf, type Tree, type Worktree } from './worktree'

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
  heads: ReadonlyMap<string, string>
  fill(tree: Tree): Promise<Tree>
  /** Default: a new one. */
  folder?: string
  skipsSetUp?: boolean
}

/** Gives sessions their worktrees: made for them, or adopted. */
export class Worktrees {
  readonly records: WorktreeRecords
  readonly folders: Folders
  readonly setUps: SetUps
  /** The paths of the worktrees in which a program that we started is running. */
  readonly occupied = new Set<string>()
  /** By a worktree's path, and by the id of a session that is looking for a worktree. */
  readonly turns = new Turns()
  readonly #coordination: Coordination
  readonly #store: Store

  constructor({ stateDir, store, events, settings, calls }: WorktreesFoundation, coordination: Coordination) {
    this.#coordination = coordination
    this.#store = store
    this.records = new WorktreeRecords(store, events)
    this.folders = new Folders(path.join(stateDir, 'worktrees'), coordination.targets, settings)
    this.setUps = new SetUps({ calls, settings, records: this.records, mailbox: coordination.mailbox })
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
  foldersOf(caller: Caller, session?: string): ((project: Project) => string | undefined) | undefined {
    const { sessions } = this.#coordination
    if (session === undefined && !sessions.liveOf(caller.agent).some((one) => this.of(one))) return undefined
    const worktree = this.of(sessions.unambiguous(caller, session))
    if (!worktree) return undefined
    return (project) => {
      const tree = worktree.trees.find((one) => one.project === project.name)
      if (tree) requireOnDisk(tree)
      return tree?.dir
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
    const halfMade = this.records.get(session.id)
    if (halfMade?.state === 'making') {
      await this.inTurn(halfMade, async () => {
        await this.folders.remove(halfMade)
        this.records.forget(halfMade)
      })
    }
    if (this.records.all().filter(({ state, folder }) => state !== 'left' && folder).length >= MAX_WORKTREES) {
      throw new Failure('too_many_worktrees', `A workspace has at most ${MAX_WORKTREES} worktrees.`, {
        hint: 'End the sessions that are done, or work without one by sending "changes".',
      })
    }
    let worktree = this.folders.plan(session, contents?.folder)
    this.records.put(worktree)
    await this.inTurn(worktree, async () => {
      try {
        worktree = { ...worktree, trees: await this.folders.make(worktree, session, contents?.heads) }
        const trees: Tree[] = []
        for (const tree of worktree.trees) trees.push(contents ? await contents.fill(tree) : tree)
        worktree = { ...worktree, trees }
      } catch (error) {
        // If this fails too, the record stays, and upkeep tries again.
        await this.folders.remove(worktree).then(
          () => this.records.forget(worktree),
          () => {},
        )
        throw error
      }
      this.#assign(worktree, session, undefined, { verb: 'made', cause })
      if (!contents?.skipsSetUp) this.setUps.start(worktree, cause)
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
    if (dir === undefined) return undefined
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
    const place = { path: tree.dir, trees: [{ ...tree, foundAt }], state: 'present' as const }
    const worktree = { session: session.id, agent: session.agent, ...place, unsynced: [], changedAt: 0 }
    this.#assign(worktree, session, await this.#basesIn([tree], session), { verb: 'adopted', cause })
    return worktree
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
