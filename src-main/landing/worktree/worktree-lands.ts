import type { Conflict } from '@shared/changesets'
import { BY_HOST, type Cause, HOST } from '@shared/events'
import { codeOf, Failure, messageOf } from '@shared/failure'
import { Signal } from '@shared/signal'
import { joinPath } from '@shared/paths'
import type { Caller } from '../../base/calls/call'
import { type Base, baseIn, type Session } from '../../coordination/sessions/session'
import { newSession } from '../../coordination/sessions/tasks'
import { fullRef } from '../../coordination/targets'
import { Keeper } from '../../projects/worktrees/kept-copies'
import { beforeSyncRef, type Tree, type Worktree } from '../../projects/worktrees/worktree'
import { conflictsOf } from '../build/conflicts'
import { type Changeset, type Part, targetOf } from '../changesets/changeset'
import type { Draft } from '../changesets/draft'
import type { Needs } from '../parts'
import { syncBaseTo, syncTreeTo } from './branch-sync'
import { draftFromWorktree, type WorktreeRequest } from './draft'
import { stillMarked } from './left-markers'
import { hasUnfinishedMove, undoUnfinishedMove } from './move-note'
import { requireAtRest, WORKTREE_BUSY } from './stack'
import { type Synced, type Syncing, syncToLand } from './sync'

/** Takes changesets from worktrees, and keeps each worktree in step with what has landed from it. */
export class WorktreeLands {
  /** Fires with a session whose worktree has followed a land, or could not. */
  readonly cameToRest = new Signal<string>()
  readonly #following = new Map<string, Promise<void>>()

  constructor(private readonly parts: Needs<'worktrees' | 'edits' | 'coordination' | 'changesets' | 'log'>) {}

  /** For a caller with no session whose folder is in a worktree: a session that has adopted it, and the draft from there. */
  async begin(
    caller: Caller,
    request: Omit<WorktreeRequest, 'session'>,
    cause: Cause,
  ): Promise<{ session: Session; draft: Draft } | undefined> {
    const { worktrees, coordination } = this.parts
    if (!worktrees.surrounds(caller)) return undefined
    const { agent, connection, cwd } = caller
    const targetRef = request.targetRef === undefined ? undefined : fullRef(request.targetRef)
    const bases = await coordination.tasks.heads(targetRef)
    const start = { agent, connection, call: cause.call, task: request.message, targetRef, bases }
    const session = newSession({ origin: 'commit', ...start })
    coordination.sessions.begin(session, cause)
    try {
      await worktrees.open(session, { relayCwd: cwd }, cause)
      const draft = await this.draft({ ...request, session })
      if (draft) return { session: this.#now(session), draft }
      throw new Failure('worktree_taken', 'Another agent works in the worktree that you are in.')
    } catch (error) {
      coordination.sessions.end(session, cause)
      throw error
    }
  }

  /** Nothing for a session with no worktree. */
  draft(request: WorktreeRequest): Promise<Draft> | undefined {
    const { worktrees, edits, coordination } = this.parts
    const worktree = worktrees.of(request.session)
    if (!worktree) return undefined
    const take = async (): Promise<Draft> => {
      await this.#followLands(worktree, request.session)
      const session = this.#now(request.session)
      const tell = (text: string): void =>
        coordination.mailbox.post(session.agent, { agent: HOST, untrusted: { text } }, BY_HOST)
      const current = worktrees.records.current(worktree)
      const draft = await draftFromWorktree(coordination.targets, current, { ...request, session }, tell)
      const own = edits.of(session)
      for (const { project, taken } of draft.parts) if (taken) own?.in(project)?.noteTaken(taken.changes)
      return draft
    }
    return worktrees.setUps.sorted(worktree).then(() => worktrees.inTurn(worktree, take))
  }

  /** Moves a session to `bases`, and its worktree with it. Conflicts are marked in the files. With `merging`, `bases` are merged in. */
  async sync(
    session: Session,
    bases: Session['bases'],
    cause: Cause,
    merging?: { parted: ReadonlyMap<string, string> },
  ): Promise<{ conflicts: Conflict[]; joined: string[] }> {
    const { worktrees, edits, coordination } = this.parts
    const { sessions, targets } = coordination
    const worktree = worktrees.of(session)
    const isMerged = merging !== undefined
    const conflicts: Conflict[] = []
    const joined: string[] = []
    const reached: Session['bases'] = {}
    const note = async (name: string, base: Base, { commit, merge }: Synced): Promise<void> => {
      reached[name] = { ...base, commit }
      if (!merge) return
      const project = targets.project(name)
      conflicts.push(...(await conflictsOf(project, merge)))
      for (const { path } of merge.joined ?? []) joined.push(joinPath(project.path, path))
    }
    const finish = async (): Promise<void> => {
      for (const [name, base] of Object.entries(bases)) {
        if (base.commit === null || Object.hasOwn(reached, name)) continue
        const goal = { ref: base.ref, commit: base.commit, isMerged, parted: merging?.parted.get(name) }
        await note(name, base, await syncBaseTo({ targets, session: this.#now(session) }, name, goal))
      }
      sessions.update(session, (now) => ({ bases: { ...(isMerged && now.bases), ...bases, ...reached } }), cause)
    }
    if (worktree) {
      await worktrees.setUps.sorted(worktree)
      await worktrees.inTurn(worktree, async () => {
        for (const tree of worktree.trees) await requireAtRest(tree)
        await this.#followLands(worktree, session)
        for (const tree of worktree.trees) {
          const base = baseIn({ bases }, tree.project)
          if (!base?.commit) continue
          const goal = { ref: base.ref, commit: base.commit, isMerged, parted: merging?.parted.get(tree.project) }
          const synced = await syncTreeTo(this.#syncing(worktree, session, tree), goal, {
            backupRef: beforeSyncRef(session.id),
            announce: (paths) =>
              worktrees.records.updateTree(worktree, tree, ({ marked }) => ({
                marked: [...new Set([...marked, ...paths])],
              })),
          })
          if (worktree.trees.length > 1) this.#setBase(session, tree.project, { ...base, commit: synced.commit }, cause)
          await note(tree.project, base, synced)
        }
        await finish()
        await edits.of(session)?.scan()
        await worktrees.setUps.follow(worktree, this.#now(session), cause)
      })
    } else await finish()
    return { conflicts, joined }
  }

  /** The conflicts of earlier syncs that have not been mended yet. */
  async unmended(session: Session): Promise<Conflict[]> {
    const { worktrees, coordination } = this.parts
    const found = (worktrees.of(session)?.trees ?? []).map((tree) => {
      const now = this.#now(session)
      return stillMarked(
        coordination.targets.project(tree.project),
        now,
        tree,
        baseIn(now, tree.project)?.commit ?? null,
      )
    })
    return (await Promise.all(found)).flat()
  }

  /** Call in the transaction that stores a land, so that its worktree follows even after a crash. */
  noteLand(changeset: Changeset): void {
    const { records } = this.parts.worktrees
    const worktree = this.#holderOf(changeset)
    if (!worktree) return
    records.update(worktree, ({ unsynced }) => ({ unsynced: [...unsynced, changeset.id] }))
    if (worktree.state === 'present') this.#follow(worktree)
  }

  /** The worktree that holds a changeset's work: its session's, a later session's, or one that may be restored. */
  #holderOf({ session = '', source }: Changeset): Worktree | undefined {
    const { worktrees, coordination } = this.parts
    const own = worktrees.of(coordination.sessions.findLive(session))
    if (own || source !== 'worktree') return own
    const heirs = worktrees.records.all().filter(({ inherits }) => inherits?.includes(session))
    const newest = heirs.toSorted((a, b) => (a.inherits?.length ?? 0) - (b.inherits?.length ?? 0)).at(-1)
    return newest ?? worktrees.records.get(session)
  }

  /** Resolves when the worktree that a changeset came from has followed its land. */
  async followed({ session = '' }: Changeset): Promise<void> {
    await this.#following.get(session)
  }

  /** While it is, the session's edits still include those that have just landed. */
  isFollowing(session: string): boolean {
    return this.#following.has(session)
  }

  /** Goes on with the worktrees that could not follow a land or finish a sync: git was at work there, or the host ended. */
  resume(): void {
    for (const worktree of this.parts.worktrees.records.present())
      if (worktree.unsynced.length > 0 || worktree.trees.some(hasUnfinishedMove)) this.#follow(worktree)
  }

  async close(): Promise<void> {
    await Promise.all(this.#following.values())
  }

  #follow(worktree: Worktree): void {
    const { worktrees, coordination, log } = this.parts
    const following: Promise<void> = worktrees
      .inTurn(worktree, async () => {
        const session = coordination.sessions.findLive(worktree.session)
        if (session) await this.#followLands(worktree, session)
      })
      .catch((error) => {
        // The agent is using git there. The move is tried again later, and before the next land or sync.
        if (codeOf(error) !== WORKTREE_BUSY) log.error(`${worktree.path} could not follow its land.`, error)
      })
      .finally(() => {
        if (this.#following.get(worktree.session) === following) this.#following.delete(worktree.session)
        this.cameToRest.emit(worktree.session)
      })
    this.#following.set(worktree.session, following)
  }

  async #followLands(worktree: Worktree, session: Session): Promise<void> {
    const { worktrees, edits, changesets, coordination } = this.parts
    for (const tree of worktree.trees.filter(hasUnfinishedMove))
      await undoUnfinishedMove(coordination.targets.project(tree.project), tree)
    for (const id of worktrees.records.current(worktree).unsynced) {
      const passOver = (): void =>
        worktrees.records.update(worktree, ({ unsynced }) => ({ unsynced: unsynced.filter((other) => other !== id) }))
      // Saved edits may be restored after the record of their land is gone.
      const [changeset] = changesets.where('id = ?', id)
      if (!changeset) {
        passOver()
        continue
      }
      const cause = { actor: HOST, call: changeset.call }
      const tell = (text: string): void =>
        coordination.mailbox.post(session.agent, { agent: HOST, changeset: id, untrusted: { text } }, cause)
      const problem = await this.#followLand(worktree, session, changeset, cause).catch((error) => {
        if (codeOf(error) === WORKTREE_BUSY) throw error
        return messageOf(error)
      })
      if (problem) tell(`Your worktree was not moved to the landed commit. ${problem} Call task_sync.`)
      passOver()
      if (problem || !goesOnAfterWholeTake(this.#now(session), changeset)) await edits.of(session)?.scan()
      else await edits.of(session)?.readAfterLand(changeset.files)
      if (changeset.done && changeset.session === session.id) {
        if (isAllLanded(this.#now(session), changeset)) coordination.sessions.end(session, cause)
        else
          tell('Your session stays live, because its worktree holds edits that have not landed. task_end saves them.')
      }
      if (!this.#now(session).ended) await worktrees.setUps.follow(worktree, this.#now(session), cause)
    }
  }

  /** Answers with why the worktree stays behind, if it does. */
  async #followLand(
    worktree: Worktree,
    session: Session,
    changeset: Changeset,
    cause: Cause,
  ): Promise<string | undefined> {
    let problem: string | undefined
    const inherited = changeset.session !== session.id
    for (const part of changeset.parts) {
      const { project, landed, taken } = part
      const commit = landed?.commits.at(-1) ?? landed?.from
      if (!commit || isElsewhere(this.#now(session), part)) continue
      const tree = worktree.trees.find((one) => one.project === project)
      const reached: Synced = tree
        ? await syncToLand(this.#syncing(worktree, session, tree), { landed: commit, taken, inherited })
        : { commit }
      this.#setBase(session, project, { ref: targetOf(part), commit: reached.commit }, cause)
      problem ??= reached.problem
    }
    return problem
  }

  #syncing(worktree: Worktree, session: Session, tree: Tree): Syncing {
    const { worktrees, coordination } = this.parts
    const { targets } = coordination
    return {
      targets,
      session: this.#now(session),
      tree: worktrees.records.current(worktree).trees.find((one) => one.project === tree.project) ?? tree,
      keeper: new Keeper(worktrees.records, worktree, targets.project(tree.project), tree),
    }
  }

  #setBase(session: Session, project: string, base: Base, cause: Cause): void {
    this.parts.coordination.sessions.update(session, ({ bases }) => ({ bases: { ...bases, [project]: base } }), cause)
  }

  #now(session: Session): Session {
    return this.parts.coordination.sessions.current(session)
  }
}

/**
 * Whether a land took all of a session's work, and the session goes on. Then no scan is needed: the watcher will tell
 * of later edits, and nothing is decided before it has.
 */
function goesOnAfterWholeTake({ id, unattended }: Session, { session, done, parts }: Changeset): boolean {
  return session === id && !done && !unattended && parts.every(({ taken }) => taken?.head !== undefined)
}

function isAllLanded(session: Session, { parts, files }: Changeset): boolean {
  // What landed on another branch than the session's own still differs from its base.
  const landed = new Set(parts.every((part) => isElsewhere(session, part)) ? files : [])
  return session.edited.every((file) => landed.has(file))
}

function isElsewhere(session: Session, part: Part): boolean {
  return (baseIn(session, part.project)?.ref ?? targetOf(part)) !== targetOf(part)
}
