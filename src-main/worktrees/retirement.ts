import path from 'node:path'
import type { WorktreeView } from '@shared/api/overlaps'
import { type Cause, HOST } from '@shared/events'
import { Failure } from '@shared/failure'
import type { Coordination } from '../coordination/coordination'
import type { Session } from '../coordination/sessions/session'
import { newSession } from '../coordination/sessions/tasks'
import { statIfPresent } from '../git/files'
import { setRefs } from '../git/refs'
import type { Log } from '../process/log'
import { DiskUse } from './disk-use'
import { bringBack, saveEdits, unsavableIn } from './saved-edits'
import { beforeSyncRef, hasSavedEdits, isOnDisk, isUnlinked, savedRef, type Tree, type Worktree } from './worktree'
import type { Worktrees } from './worktrees'

// As long as the session itself is remembered.
const KEEP_SAVED_MS = 30 * 86_400_000
const MAX_SAVED = 2000
const BY_HOST = { actor: HOST }

/** What becomes of a worktree once its session has ended: its edits are saved, it goes, and they can come back. */
export class Retirement {
  readonly #worktrees: Worktrees
  readonly #coordination: Coordination
  readonly #log: Log
  readonly #closing = new AbortController()
  readonly #diskUse: DiskUse
  readonly #underWay = new Map<Worktree, Promise<void>>()

  constructor(worktrees: Worktrees, coordination: Coordination, log: Log) {
    this.#worktrees = worktrees
    this.#coordination = coordination
    this.#log = log
    this.#diskUse = new DiskUse(worktrees.records, this.#closing.signal)
    coordination.sessions.changed.listen((session) => {
      const worktree = session.ended && worktrees.records.get(session.id)
      if (worktree) void this.retire(worktree)
    })
  }

  /** Never throws: a worktree whose edits cannot be saved stays, and the log says why. */
  retire(worktree: Worktree): Promise<void> {
    const retiring: Promise<void> = this.#worktrees
      .inTurn(worktree, () => this.#retire(worktree))
      .catch((error) => this.#log.error(`The worktree ${worktree.path} is kept.`, error))
      .finally(() => this.#underWay.get(worktree) === retiring && this.#underWay.delete(worktree))
    this.#underWay.set(worktree, retiring)
    return retiring
  }

  /** Resolves when the worktree of a session that has just ended is dealt with, to the ref of its saved edits. */
  async savedOf({ id }: Session): Promise<string | undefined> {
    const worktree = this.#worktrees.records.get(id)
    if (worktree) await this.#underWay.get(worktree)
    return worktree && hasSavedEdits(worktree) ? savedRef(id) : undefined
  }

  /** Begins a session like an ended one, in a worktree that holds its saved commits and edits. */
  async restore(id: string, cause: Cause): Promise<Session> {
    const { sessions } = this.#coordination
    const old = sessions.get(id)
    if (!old.ended) throw new Failure('session_live', `The session ${id} has not ended.`)
    await this.savedOf(old)
    const saved = this.#worktrees.records.get(id)
    const restored = sessions.findLive(saved?.restoredAs ?? '')
    if (restored) return restored
    if (!saved || (saved.state === 'left' && !hasSavedEdits(saved)))
      throw new Failure('nothing_saved', `The session ${id} left no unlanded edits.`)
    const { agent, task, taskKey, model, paths, claims, folders, projects, bases, targetRef } = old
    const like = { agent, task, taskKey, model, paths, claims, folders, projects, bases, targetRef }
    const session = newSession({ origin: 'task', ...like, call: cause.call })
    sessions.begin(session, cause)
    this.#worktrees.records.save(saved, { restoredAs: session.id }, { verb: 'restored', cause })
    try {
      if (!(await this.#worktrees.handOver(saved, session, cause))) await this.#remake(saved, session, cause)
    } catch (error) {
      this.#worktrees.records.save(saved, { restoredAs: undefined })
      sessions.end(session, cause)
      throw error
    }
    return session
  }

  list(): WorktreeView[] {
    return this.#worktrees.records.all().flatMap((worktree): WorktreeView[] => {
      const { session, agent, state, folder, trees, restoredAs } = worktree
      const view = { session, agent, adopted: folder === undefined }
      const saved = hasSavedEdits(worktree) && { saved_ref: savedRef(session) }
      if (state === 'present') return [{ ...view, ...saved, path: worktree.path, bytes: this.#diskUse.of(worktree) }]
      return saved && restoredAs === undefined && !trees.some(isOnDisk) ? [{ ...view, ...saved }] : []
    })
  }

  /** Retires what the last host left, and forgets the oldest saved edits. */
  async tidy(now = Date.now()): Promise<void> {
    const { records } = this.#worktrees
    for (const worktree of records.all())
      if (worktree.state !== 'left' && !this.#worktrees.occupied.has(worktree.path)) await this.retire(worktree)
    const left = records.all().filter(({ state }) => state === 'left')
    const saved = left.filter(hasSavedEdits).toSorted((a, b) => b.changedAt - a.changedAt)
    const kept = new Set(saved.slice(0, MAX_SAVED).filter(({ changedAt }) => now - changedAt < KEEP_SAVED_MS))
    for (const worktree of left) if (!kept.has(worktree) && !this.#closing.signal.aborted) await this.#forget(worktree)
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await Promise.all(this.#underWay.values())
  }

  async #retire(worktree: Worktree): Promise<void> {
    const { records, folders, setUps, occupied } = this.#worktrees
    const { sessions, targets } = this.#coordination
    // A session's end is told inside its transaction.
    await Promise.resolve()
    if (worktree.state === 'left' || records.get(worktree.session) !== worktree) return
    if (worktree.state === 'present') {
      const session = sessions.get(worktree.session)
      if (!session.ended) return
      if (!occupied.has(worktree.path)) await setUps.stop(worktree)
      const before = JSON.stringify(worktree.trees)
      for (const tree of worktree.trees) tree.saved = (await saveEdits(targets, session, tree)) ?? tree.saved
      if (JSON.stringify(worktree.trees) !== before) records.save(worktree, {}, { verb: 'saved', cause: BY_HOST })
      if (occupied.has(worktree.path)) return
      for (const tree of worktree.folder === undefined ? [] : worktree.trees) {
        const inner = await unsavableIn(tree)
        if (inner) throw new Failure('unsavable', `${inner} is a repository of its own, so its files cannot be saved.`)
        if (statIfPresent(path.join(tree.gitDir, 'locked'))) throw new Failure('locked', `${tree.dir} is locked.`)
      }
      // What a crash leaves of it from here on must not be saved in place of the whole.
      if (!worktree.trees.some(isUnlinked)) records.save(worktree, { state: 'removing' })
    }
    await folders.remove(worktree)
    records.save(worktree, { state: 'left' }, { verb: worktree.folder ? 'removed' : 'released', cause: BY_HOST })
  }

  async #remake(saved: Worktree, session: Session, cause: Cause): Promise<void> {
    const heads = new Map<string, string>()
    for (const tree of saved.trees) {
      if (!tree.saved) continue
      const { parents } = await this.#coordination.targets.project(tree.project).repository.objects.commit(tree.saved)
      heads.set(tree.project, parents[0] ?? tree.saved)
    }
    const fill = async (tree: Tree): Promise<void> => {
      const [old, head] = [saved.trees.find((one) => one.project === tree.project), heads.get(tree.project)]
      if (old?.saved && head) await bringBack(tree, head, old.saved)
      tree.marked = old?.marked ?? []
    }
    await this.#worktrees.make(session, cause, { heads, fill })
  }

  async #forget(worktree: Worktree): Promise<void> {
    const refs = [savedRef(worktree.session), beforeSyncRef(worktree.session)]
    const holders = worktree.trees.filter((tree) => tree.saved !== undefined || tree.marked.length > 0)
    for (const { name, dir } of this.#coordination.targets.projects())
      if (holders.some((tree) => tree.project === name))
        await setRefs(
          dir,
          refs.map((ref) => [ref, null]),
        )
    this.#worktrees.records.forget(worktree)
  }
}
