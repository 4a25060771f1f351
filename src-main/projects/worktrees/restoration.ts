import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import { Turns } from '../../base/async/turns'
import type { Store } from '../../base/store/database'
import type { Coordination } from '../../coordination/coordination'
import type { Session } from '../../coordination/sessions/session'
import { newSession } from '../../coordination/sessions/tasks'
import { leftOverIn } from './left-over'
import { bringBack } from './saved-edits'
import { hasSavedEdits, legacyOf, type Tree, type Worktree } from './worktree'
import type { Worktrees } from './worktrees'

export const NOTHING_SAVED = 'nothing_saved'

/** Who goes on with a session's work, and how. */
export interface Heir {
  /** Without one, the work waits unattended in its old agent's name, and any agent may take the folder. */
  agent?: string
  connection?: string
  /** In the folder that the work had: an agent program finds its conversation by that path. */
  isInPlace?: boolean
  /** Nothing will run in the worktree, so it is not set up. */
  isForLand?: boolean
}

/** Brings the saved commits and edits of a session back, in a new session like it. */
export class Restoration {
  readonly #turns = new Turns()

  constructor(
    private readonly store: Store,
    private readonly coordination: Coordination,
    private readonly worktrees: Worktrees,
  ) {}

  restore(id: string, cause: Cause, heir: Heir = {}): Promise<Session> {
    return this.#turns.run(id, async () => {
      const { sessions } = this.coordination
      const { ended, unattended } = sessions.get(id)
      if (!ended && !unattended) throw new Failure('session_live', `The session ${id} has not ended.`)
      if (!ended && heir.agent === undefined) return sessions.get(id)
      sessions.end({ id }, cause)
      const saved = await this.#recordOf(id)
      const later = saved?.restoredAs === id ? undefined : this.worktrees.records.get(saved?.restoredAs ?? '')
      const laterSession = sessions.findLive(later?.session ?? '')
      if (laterSession && heir.agent === undefined) return laterSession
      // The later session has all of this work, and perhaps more.
      if (later && (laterSession || hasSavedEdits(later))) return this.restore(later.session, cause, heir)
      if (!saved || (['removing', 'left'].includes(saved.state) && leftOverIn(saved)?.length === 0))
        throw new Failure(NOTHING_SAVED, `The session ${id} left no unlanded edits.`)
      return this.#begin(sessions.get(id), saved, heir, cause)
    })
  }

  /** Once the work on it that is under way is over. */
  async #recordOf(id: string): Promise<Worktree | undefined> {
    const worktree = this.worktrees.records.get(id)
    return worktree && this.worktrees.inTurn(worktree, (current) => current)
  }

  async #begin(old: Session, saved: Worktree, heir: Heir, cause: Cause): Promise<Session> {
    const { sessions } = this.coordination
    const { task, taskKey, taskId, model, paths, claims, folders, projects, bases, targetRef } = old
    const like = { task, taskKey, taskId, model, paths, claims, folders, projects, bases, targetRef }
    const { agent = old.agent, connection } = heir
    const own = { agent, connection, call: cause.call, unattended: heir.agent === undefined || undefined }
    const session = newSession({ origin: 'task', ...like, ...own, edited: [...(leftOverIn(saved) ?? old.edited)] })
    sessions.begin(session, cause)
    try {
      if (!(await this.worktrees.handOver(saved, session, cause))) await this.#remake(saved, session, heir, cause)
    } catch (error) {
      sessions.end(session, cause)
      throw error
    }
    this.worktrees.records.announce(saved, 'restored', cause)
    return sessions.current(session)
  }

  async #remake(saved: Worktree, session: Session, heir: Heir, cause: Cause): Promise<void> {
    const heads = new Map<string, string>()
    for (const tree of saved.trees) {
      if (!tree.saved) continue
      const { parents } = await this.coordination.targets.project(tree.project).repository.objects.commit(tree.saved)
      heads.set(tree.project, parents[0] ?? tree.saved)
    }
    const fill = async (tree: Tree): Promise<Tree> => {
      const [old, head] = [saved.trees.find((one) => one.project === tree.project), heads.get(tree.project)]
      if (old?.saved && head) await bringBack(tree, head, old.saved)
      // The agent may have committed what the set-up did.
      return { ...tree, marked: old?.marked ?? [], provided: old?.provided }
    }
    const place = { folder: heir.isInPlace ? saved.folder : undefined, skipsSetUp: heir.isForLand }
    const made = await this.worktrees.make(session, cause, { heads, fill, ...place })
    const { records } = this.worktrees
    // Only now, so that a crash before this leaves the saved edits on offer.
    this.store.transaction(() => {
      records.update(made, () => legacyOf(records.current(saved)))
      records.update(saved, () => ({ restoredAs: session.id }))
    })
  }
}
