import { type Cause, HOST, BY_HOST } from '@shared/events'
import { isWithin } from '@shared/paths'
import { Signal } from '@shared/signal'
import { deferred, within } from '../../../base/async/waits'
import type { Change } from '../../../base/git/entries'
import { writeCommit } from '../../../base/git/fast-import'
import type { Log } from '../../../base/process/log'
import type { Coordination } from '../../../coordination/coordination'
import { baseIn, type Session } from '../../../coordination/sessions/session'
import type { Commands } from '../commands'
import { Keeper } from '../kept-copies'
import { editsSince } from '../own-work'
import type { WorktreeRecords } from '../records'
import { isOnDisk, standingOf, type Tree, type Worktree } from '../worktree'
import { rescueEdits } from './overwritten'
import { driftSince, installedIn, outlasts, withProvided } from './provided'
import type { Rehearsals } from './rehearsals'

// Both together stay below the minute after which many clients give a call up.
const PATIENCE_MS = { setUp: 5000, rehearsal: 35_000 }

interface SetUpParts {
  log: Log
  coordination: Coordination
  records: WorktreeRecords
  commands: Commands
  rehearsals: Rehearsals
}

interface Found {
  project: string
  fork: string | null
  changes: Change[]
}

interface Run {
  stop: AbortController
  /** Its agent knows the folder, so what changes there may be either's doing. */
  isShared: boolean
  /** The command has ended, and the record says how. */
  ended: ReturnType<typeof deferred<void>>
}

/** Runs the set-up command of sessions' worktrees, and notes what it has changed, which is not the agent's work. */
export class SetUps {
  /** Fires with a worktree's path when files that passed for its agent's edits may have turned out to be the set-up's. */
  readonly sortedOut = new Signal<string>()
  /** By the worktree's path, which outlasts a change of session. */
  readonly #runs = new Map<string, { run: Run; over: Promise<void> }>()

  constructor(private readonly parts: SetUpParts) {}

  /** `isPristine`: the worktree holds nobody's work, and no agent has been told of it. */
  start(worktree: Worktree, cause: Cause, isPristine = false): void {
    const { commands, records, log } = this.parts
    const hasCommand = commands.jobs('setup', worktree).length > 0
    records.update(worktree, () => ({ setup: hasCommand ? 'running' : undefined, setupProblem: undefined }))
    if (!hasCommand) return
    const run: Run = { stop: new AbortController(), isShared: !isPristine, ended: deferred() }
    const over = this.#run(worktree, run, cause)
      .catch((error: unknown) => {
        if (!this.#isCutShort(run)) log.error(`What the set-up changed in ${worktree.path} is not known.`, error)
      })
      .finally(() => {
        run.ended.resolve()
        this.#runs.delete(worktree.path)
      })
    this.#runs.set(worktree.path, { run, over })
  }

  /** Call before an agent is told where the worktree is. */
  share({ path }: Worktree): void {
    const running = this.#runs.get(path)
    if (running) running.run.isShared = true
  }

  /** Resolves when the set-up command has ended, well or not. */
  async ready({ path }: Worktree): Promise<void> {
    await this.#runs.get(path)?.run.ended.promise
  }

  /** Waits a while for the set-up's changes to be told from the agent's. Until then they all count as the agent's. */
  async sorted(worktree: Worktree, patience = PATIENCE_MS): Promise<void> {
    const running = this.#runs.get(worktree.path)
    if (!running) return
    await within(this.ready(worktree), patience.setUp)
    if (this.#at(worktree)?.setup !== 'running') await within(running.over, patience.rehearsal)
  }

  async stop({ path }: Worktree): Promise<void> {
    const running = this.#runs.get(path)
    running?.run.stop.abort()
    await running?.over
  }

  async close(): Promise<void> {
    for (const { run } of this.#runs.values()) run.stop.abort()
    await Promise.all([...this.#runs.values()].map(({ over }) => over))
  }

  /** Call in the worktree's turn, once it has moved to the session's bases. Sets it up again if it needs that. */
  async follow(moved: Worktree, session: Session, cause: Cause): Promise<void> {
    const { records, coordination, commands } = this.parts
    const { setup, trees } = records.current(moved)
    let isOutdated = false
    for (const tree of trees) {
      const commit = baseIn(session, tree.project)?.commit
      if (!commit || commit === tree.providedAt || (!setup && !tree.provided)) continue
      const command = commands.jobs('setup', moved).find(({ project }) => project === tree.project)?.command
      const drift = await driftSince(coordination.targets.project(tree.project), command, tree.providedAt, commit)
      isOutdated ||= !outlasts(tree, drift)
      const replaced = new Set(drift.paths)
      records.updateTree(moved, tree, ({ provided }) => ({
        providedAt: commit,
        provided: provided?.filter((change) => !replaced.has(change.path)),
      }))
    }
    if (!isOutdated || !setup) return
    await this.stop(moved)
    this.start(records.current(moved), cause)
  }

  async #run(worktree: Worktree, run: Run, cause: Cause): Promise<void> {
    const { commands, rehearsals, log } = this.parts
    const { signal } = run.stop
    const began = Date.now()
    // Files that git cannot read are no reason to leave the worktree without its set-up.
    await this.#noteEdits(worktree, run).catch(() => undefined)
    const problem = await commands.run('setup', worktree, { agent: worktree.agent, causedBy: cause.call, signal })
    // A set-up that shutdown cut short stays `running`, and the next host runs it again.
    if (commands.closing) return
    for (const tree of this.#at(worktree)?.trees.filter(isOnDisk) ?? [])
      await this.#rescueEdits(worktree, tree).catch((error: unknown) =>
        log.error(`The edits from before the set-up of ${tree.dir} are in the commit ${tree.beforeSetUp}.`, error),
      )
    if (signal.aborted && run.isShared) return
    const found = await this.#changesAfter(worktree).catch((error: unknown) => {
      if (!signal.aborted) this.#finish(worktree, problem)
      throw error
    })
    const isInDoubt = run.isShared && found.some(({ changes }) => changes.length > 0)
    if (!run.isShared) for (const { project, changes } of found) this.#provide(worktree, project, changes)
    if (signal.aborted) return
    this.#finish(worktree, problem)
    run.ended.resolve()
    this.sortedOut.emit(worktree.path)
    if (!isInDoubt) return
    const heads = new Map(found.flatMap(({ project, fork }) => (fork ? [[project, fork] as const] : [])))
    const isSetUps = await rehearsals.judgeAt(worktree, heads, Date.now() - began, signal)
    for (const { project, changes } of found) this.#provide(worktree, project, await isSetUps(project, changes))
    this.sortedOut.emit(worktree.path)
  }

  /** On record, so that a set-up that runs again after a restart does not take its first half for the agent's edits. */
  async #noteEdits(worktree: Worktree, { isShared }: Run): Promise<void> {
    if (worktree.editedBeforeSetUp) return
    const found = isShared ? await this.#changesIn(worktree) : []
    for (const { project, fork, changes } of found.filter((one) => one.changes.length > 0)) {
      const { repository } = this.parts.coordination.targets.project(project)
      const beforeSetUp = await writeCommit(repository, { parent: fork, changes, message: 'Before the set-up\n' })
      this.#updateTree(worktree, project, (tree) => ({ ...tree, beforeSetUp }))
    }
    const paths = found.map(({ project, changes }) => [project, changes.map((change) => change.path)] as const)
    this.#update(worktree, () => ({ editedBeforeSetUp: Object.fromEntries(paths) }))
  }

  async #changesAfter(worktree: Worktree): Promise<Found[]> {
    for (const tree of this.#at(worktree)?.trees.filter(isOnDisk) ?? []) {
      const before = this.#at(worktree)?.editedBeforeSetUp?.[tree.project] ?? []
      const installed = (await installedIn(tree)).filter((folder) => !before.some((file) => isWithin(file, folder)))
      this.#updateTree(worktree, tree.project, (now) => ({ ...now, apart: [...now.apart, ...installed] }))
    }
    return this.#changesIn(worktree)
  }

  async #rescueEdits(worktree: Worktree, tree: Tree): Promise<void> {
    const { records, coordination } = this.parts
    const now = this.#at(worktree)
    if (!now || !tree.beforeSetUp) return
    const project = coordination.targets.project(tree.project)
    const text = await rescueEdits(project, tree, tree.beforeSetUp, new Keeper(records, now, project, tree))
    if (text) coordination.mailbox.post(now.agent, { agent: HOST, untrusted: { text } }, BY_HOST)
  }

  /** What passes for the agent's work in each tree, and did not before the set-up began. */
  async #changesIn(worktree: Worktree): Promise<Found[]> {
    const { targets, sessions } = this.parts.coordination
    const now = this.#at(worktree) ?? worktree
    const found: Found[] = []
    for (const tree of now.trees.filter(isOnDisk)) {
      const { project } = tree
      const { fork } = await standingOf(targets, sessions.get(now.session), tree)
      const before = new Set(now.editedBeforeSetUp?.[project])
      const edits = await editsSince(targets.project(project), tree, fork)
      found.push({ project, fork, changes: edits.filter((change) => !before.has(change.path)) })
    }
    return found
  }

  #provide(worktree: Worktree, project: string, changes: readonly Change[]): void {
    if (changes.length > 0) this.#updateTree(worktree, project, (tree) => withProvided(tree, changes))
  }

  #finish(worktree: Worktree, problem: string | undefined): void {
    const { records, coordination } = this.parts
    const now = this.#at(worktree)
    if (!now) return
    const trees = now.trees.map((tree) => ({ ...tree, beforeSetUp: undefined }))
    records.put(
      { ...now, trees, setup: problem ? 'failed' : 'done', setupProblem: problem, editedBeforeSetUp: undefined },
      { verb: problem ? 'setup_failed' : 'set_up', cause: BY_HOST },
    )
    const text = `Your worktree is not set up. ${problem}`
    if (problem) coordination.mailbox.post(now.agent, { agent: HOST, untrusted: { text } }, BY_HOST)
  }

  #isCutShort({ stop }: Run): boolean {
    return stop.signal.aborted || this.parts.commands.closing
  }

  #at({ path }: Worktree): Worktree | undefined {
    return this.parts.records.at(path)
  }

  #update(worktree: Worktree, change: (now: Worktree) => Partial<Worktree>): void {
    const now = this.#at(worktree)
    if (now) this.parts.records.update(now, change)
  }

  #updateTree(worktree: Worktree, project: string, change: (tree: Tree) => Tree): void {
    this.#update(worktree, ({ trees }) => ({
      trees: trees.map((one) => (one.project === project ? change(one) : one)),
    }))
  }
}
