import path from 'node:path'
import type { WorktreeView } from '@shared/api/overlaps'
import { BY_HOST } from '@shared/events'
import { codeOf, Failure, messageOf } from '@shared/failure'
import { statIfPresent } from '../../base/git/files'
import { deleteRefs } from '../../base/git/refs'
import type { Log } from '../../base/process/log'
import type { Coordination } from '../../coordination/coordination'
import type { Session } from '../../coordination/sessions/session'
import { DiskUse } from './disk-use'
import { Keeper, type KeptCopy, keptCopiesOf } from './kept-copies'
import { leftOverIn } from './left-over'
import { saveEdits } from './saved-edits'
import { unsavableIn } from './unsavable'
import { beforeSyncRef, hasSavedEdits, isOnDisk, isUnlinked, savedRef, type Tree, type Worktree } from './worktree'
import type { Worktrees } from './worktrees'

// As long as the session itself is remembered.
const KEEP_SAVED_MS = 30 * 86_400_000
const MAX_SAVED = 2000
// What a set-up changed is only saved in vain, so the end of a session waits just briefly to know it.
const SET_UP_PATIENCE_MS = { setUp: 0, rehearsal: 3000 }
const NOT_SAVED = 'not_saved'

/** Where the work of an ended session is. */
interface Remains {
  savedRef?: string
  kept: KeptCopy[]
  /** A folder that would have been removed. */
  stays?: { path: string; why: string }
}

/** What becomes of a worktree once its session has ended: its edits are saved, and it goes. */
export class Retirement {
  readonly #closing = new AbortController()
  readonly #diskUse: DiskUse
  /** Why a worktree was kept, by session. */
  readonly #failures = new Map<string, unknown>()

  constructor(
    private readonly worktrees: Worktrees,
    private readonly coordination: Coordination,
    private readonly log: Log,
    /** Whether a task still needs a session's saved edits. */
    private readonly isNeeded: (session: string) => boolean,
  ) {
    this.#diskUse = new DiskUse(worktrees.records, this.#closing.signal)
    coordination.sessions.changed.listen((session) => {
      const worktree = session.ended && worktrees.records.get(session.id)
      if (worktree) void this.retire(worktree)
    })
  }

  /** Never throws: a worktree whose edits cannot be saved stays, and the log says why. */
  retire(worktree: Worktree): Promise<void> {
    return this.worktrees.inTurn(worktree, async (current) => {
      this.#failures.delete(current.session)
      try {
        await this.#retire(current)
      } catch (error) {
        this.#failures.set(current.session, error)
        this.log.error(`The worktree ${current.path} is kept.`, error)
      }
    })
  }

  /** Resolves when the worktree of a session that has just ended is dealt with. Throws if its edits were not saved. */
  async remainsOf({ id }: Session): Promise<Remains> {
    const worktree = await this.#settled(id)
    if (!worktree) return { kept: [] }
    const failure = this.#failures.get(id)
    if (codeOf(failure) === NOT_SAVED) throw failure
    const remains = { savedRef: hasSavedEdits(worktree) ? savedRef(id) : undefined, kept: keptCopiesOf(worktree) }
    if (failure) return { ...remains, stays: { path: worktree.path, why: messageOf(failure) } }
    const { folder, state } = worktree
    const isHandedOver = this.worktrees.records.present().some((other) => other.folder === folder)
    if (state !== 'left' || folder === undefined || isHandedOver || !statIfPresent(folder)) return remains
    return {
      ...remains,
      stays: { path: folder, why: 'It holds files that belong to no checkout, which are not saved.' },
    }
  }

  /** Resolves when the edits of an ended session are saved, or with `false` if they cannot be. */
  async hasSaved(id: string): Promise<boolean> {
    const worktree = await this.#settled(id)
    const isFromLastHost =
      worktree?.state === 'present' && !this.worktrees.occupied.has(worktree.path) && !this.#failures.has(id)
    if (isFromLastHost) await this.retire(worktree)
    return codeOf(this.#failures.get(id)) !== NOT_SAVED
  }

  list(): WorktreeView[] {
    return this.worktrees.records.all().flatMap((worktree): WorktreeView[] => {
      const { session, agent, state, folder, trees, restoredAs } = worktree
      const view = { session, agent, adopted: folder === undefined }
      const saved = hasSavedEdits(worktree) && leftOverIn(worktree)?.length !== 0 && { saved_ref: savedRef(session) }
      if (state === 'present') return [{ ...view, ...saved, path: worktree.path, bytes: this.#diskUse.of(worktree) }]
      return saved && (restoredAs ?? session) === session && !trees.some(isOnDisk) ? [{ ...view, ...saved }] : []
    })
  }

  /** Retires what the last host left, and forgets the oldest saved edits. */
  async tidy(now = Date.now()): Promise<void> {
    const { records } = this.worktrees
    for (const worktree of records.all())
      if (worktree.state !== 'left' && !this.worktrees.occupied.has(worktree.path)) await this.retire(worktree)
    const left = records.all().filter(({ state }) => state === 'left')
    const newestFirst = left.toSorted((a, b) => b.changedAt - a.changedAt)
    const holding = new Set([
      ...newestFirst.filter(hasSavedEdits),
      ...newestFirst.filter(({ trees }) => trees.some(hasRefs)),
    ])
    const kept = new Set([...holding].slice(0, MAX_SAVED).filter(({ changedAt }) => now - changedAt < KEEP_SAVED_MS))
    for (const worktree of left.filter((one) => !kept.has(one)))
      if (
        !(hasSavedEdits(worktree) && this.isNeeded(worktree.session)) &&
        records.current(worktree) === worktree &&
        !this.#closing.signal.aborted
      )
        await this.#forget(worktree)
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await this.worktrees.close()
  }

  /** A session's worktree, once the work on it that is under way is over. */
  async #settled(session: string): Promise<Worktree | undefined> {
    const worktree = this.worktrees.records.get(session)
    return worktree && this.worktrees.inTurn(worktree, (current) => current)
  }

  async #retire(worktree: Worktree): Promise<void> {
    const { records, commands, setUps, runs, occupied } = this.worktrees
    const { sessions } = this.coordination
    if (worktree.state === 'left') return
    if (worktree.state === 'present') {
      const session = sessions.get(worktree.session)
      if (!session.ended) return
      await setUps.sorted(worktree, SET_UP_PATIENCE_MS)
      const wasOccupied = occupied.has(worktree.path)
      if (!wasOccupied) await Promise.all([setUps.stop(worktree), runs.forget(worktree)])
      const now = records.current(worktree)
      // Both look at every file, so they go side by side.
      const removable = wasOccupied ? undefined : this.#requireRemovable(now)
      await Promise.all([this.#save(now, session), removable?.catch(() => {})])
      // A program that has left since may have edited after the save. Its leaving retires the worktree again.
      if (wasOccupied || occupied.has(worktree.path)) return
      await removable
      // If a crash leaves the folder half removed, the remains must not replace the saved edits.
      if (!worktree.trees.some(isUnlinked)) records.update(worktree, () => ({ state: 'removing' }))
    }
    const { folder, state } = records.current(worktree)
    // Its work was restored into the same folder before a removal that had failed or been cut short was taken up.
    if (state === 'removing' && records.present().some((other) => other.folder === folder && folder !== undefined))
      return records.update(worktree, () => ({ state: 'left' }))
    if (folder === undefined || state !== 'removing' || commands.jobs('teardown', worktree).length === 0)
      return this.#remove(worktree)
    this.worktrees.removals
      .run(folder, () => this.#tearDown(worktree))
      .catch((error: unknown) => this.log.error(`The worktree ${worktree.path} is kept.`, error))
  }

  async #requireRemovable({ folder, trees }: Worktree): Promise<void> {
    for (const tree of folder === undefined ? [] : trees) {
      const inner = await unsavableIn(this.coordination.targets.project(tree.project), tree)
      if (inner) throw new Failure('unsavable', `${inner} is a repository of its own, so its files cannot be saved.`)
      if (statIfPresent(path.join(tree.gitDir, 'locked'))) throw new Failure('locked', `${tree.dir} is locked.`)
    }
  }

  /** A teardown that fails shows as a failed call. One that a shutdown cuts short is run again by the next host. */
  async #tearDown(worktree: Worktree): Promise<void> {
    const { records, commands } = this.worktrees
    if (records.current(worktree).state !== 'removing') return
    await commands.run('teardown', worktree)
    if (!commands.closing) await this.#remove(worktree)
  }

  async #remove(worktree: Worktree): Promise<void> {
    const { records, folders } = this.worktrees
    const now = records.current(worktree)
    await folders.remove(now, now.state)
    records.update(worktree, () => ({ state: 'left' }), {
      verb: worktree.folder ? 'removed' : 'released',
      cause: BY_HOST,
    })
  }

  async #save(worktree: Worktree, session: Session): Promise<void> {
    const { records } = this.worktrees
    const { targets } = this.coordination
    try {
      for (const tree of worktree.trees) {
        const keeper = new Keeper(records, worktree, targets.project(tree.project), tree)
        const saved = await saveEdits(targets, session, tree, keeper)
        if (saved && saved !== tree.saved) records.updateTree(worktree, tree, () => ({ saved }))
      }
    } catch (error) {
      const message = `The session has ended, but its edits could not be saved: ${messageOf(error)}`
      const hint = `They are still in ${worktree.path}, which is kept. "swarmdeck restore ${session.id}" goes on there.`
      throw new Failure(NOT_SAVED, message, { hint, cause: error })
    }
    if (records.current(worktree).trees !== worktree.trees) records.announce(worktree, 'saved', BY_HOST)
  }

  async #forget(worktree: Worktree): Promise<void> {
    const { session, trees } = worktree
    for (const tree of trees.filter(hasRefs)) {
      const project = this.coordination.targets.usable(tree.project)
      const refs = [savedRef(session), beforeSyncRef(session), ...(tree.kept ?? []).map((copy) => copy.ref)]
      if (project) await deleteRefs(project.dir, refs)
    }
    this.worktrees.records.forget(worktree)
  }
}

function hasRefs({ saved, kept, marked }: Tree): boolean {
  return saved !== undefined || kept !== undefined || marked.length > 0
}
