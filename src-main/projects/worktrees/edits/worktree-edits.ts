import { BY_HOST } from '@shared/events'
import { isWithin, joinPath } from '@shared/paths'
import type { Upkeep } from '../../../base/async/upkeep'
import { deferred } from '../../../base/async/waits'
import type { Foundation } from '../../../coordination/foundation'
import type { Session } from '../../../coordination/sessions/session'
import { pathIn } from '../../../coordination/targets'
import type { Tree, Worktree } from '../worktree'
import type { Worktrees } from '../worktrees'
import { listing, looksAt } from './edited-files'
import { TreeEdits } from './tree-edits'

// Beyond this many paths between two looks, anything may have changed.
const MAX_HEARD = 2000

interface WorktreeEditsParts extends Foundation<'coordination' | 'watcher' | 'log'> {
  worktrees: Worktrees
  /** Called when the contents of a session's edited files may have changed. `isNews` is false for those that a restart finds. */
  looked(session: Session, isNews: boolean): Promise<void>
}

/** Those of some workspace paths that lie in a tree, as the project's own. */
function pathsIn(tree: Tree, paths: readonly string[]): string[] {
  return paths.filter((one) => isWithin(one, tree.path)).map((one) => pathIn(tree, one))
}

/** Keeps a session's edited files equal to what differs in its worktree, committed or not. */
export class WorktreeEdits {
  readonly #firstSeen: Session
  readonly #trees: TreeEdits[]
  /** Workspace paths, since the last look. */
  readonly #heard = new Set<string>()
  readonly #looks: Upkeep
  readonly #firstLook = deferred()
  readonly #stops: (() => void)[] = []
  /** The session's edited files after the last look. */
  #lookedAt: Session['edited']
  /** A new watch says that anything may have changed. */
  #isWatchNew = true

  constructor(
    private readonly parts: WorktreeEditsParts,
    session: Session,
    readonly worktree: Worktree,
  ) {
    this.#firstSeen = session
    this.#lookedAt = session.edited
    this.#trees = worktree.trees.map((tree) => {
      const now = (): { session: Session; tree: Tree } => {
        const { trees } = parts.worktrees.records.current(worktree)
        return { session: this.session, tree: trees.find(({ project }) => project === tree.project) ?? tree }
      }
      const own = session.edited.filter((file) => worktree.trees.findLast((one) => isWithin(file, one.path)) === tree)
      return new TreeEdits(parts.coordination.targets, now, pathsIn(tree, own))
    })
    this.#looks = looksAt(worktree.path, parts.log, () => this.#look())
  }

  get session(): Session {
    return this.parts.coordination.sessions.current(this.#firstSeen)
  }

  /** Begins to watch. Resolves once the edits from before that have been looked for. */
  watch(): Promise<void> {
    const { watcher, worktrees } = this.parts
    const { path: dir } = this.worktree
    if (!this.#looks.closed) {
      this.#stops.push(
        watcher.watch(dir, (paths) => this.#hear(paths)),
        worktrees.setUps.sortedOut.listen((path) => path === dir && this.#hear([''])),
      )
    }
    return this.#firstLook.promise
  }

  in(project: string): TreeEdits | undefined {
    return this.#trees.find(({ tree }) => tree.project === project)
  }

  /** Call in the worktree's turn. */
  scan(): Promise<void> {
    return this.#inEach((edits) => edits.scan())
  }

  /** Call in the worktree's turn, when it has followed a land of all its work. `landed` are workspace paths. */
  readAfterLand(landed: readonly string[]): Promise<void> {
    return this.#inEach((edits) => edits.readAfterLand(pathsIn(edits.tree, landed)))
  }

  /** Makes sure that the session lists each of `files` (workspace paths) that is edited at this very moment. */
  async catchUp(files: readonly string[]): Promise<void> {
    const touched = new Map(this.#trees.map((edits) => [edits, edits.touched(pathsIn(edits.tree, files))]))
    const all = [...touched].flatMap(([{ tree }, inner]) => inner.map((file) => joinPath(tree.path, file)))
    const isCut = this.#trees.reduce((sum, edits) => sum + edits.files.length, 0) > this.session.edited.length
    if (all.length === 0) return isCut ? this.#list(files) : undefined
    try {
      await this.parts.worktrees.inTurn(this.worktree, () => this.#read((edits) => touched.get(edits) ?? [], files))
    } catch (error) {
      // One broken worktree must neither fail every land nor let one pass unseen.
      this.parts.log.error(`The edits in ${this.worktree.path} could not be read.`, error)
      const edited = [...new Set([...this.session.edited, ...all])]
      this.parts.coordination.sessions.update(this.session, { edited }, BY_HOST)
    }
  }

  /** A cheaper `catchUp`. An edit that was just undone is left to the watcher. */
  glance(files: readonly string[]): Promise<void> {
    const listed = new Set(this.session.edited)
    return this.catchUp(files.filter((file) => !listed.has(file)))
  }

  close(): Promise<void> {
    for (const stop of this.#stops) stop()
    this.#firstLook.resolve()
    return this.#looks.close()
  }

  #hear(paths: readonly string[]): void {
    // A worktree of one project begins at that project's folder.
    const prefix = this.worktree.trees.find(({ dir }) => dir === this.worktree.path)?.path ?? ''
    for (const path of paths) this.#heard.add(path && this.#heard.size < MAX_HEARD ? joinPath(prefix, path) : '')
    void this.#looks.run()
  }

  async #look(): Promise<void> {
    const heard = [...this.#heard]
    this.#heard.clear()
    const isUnsure = heard.includes('')
    const heardIn = ({ tree }: TreeEdits): string[] =>
      heard.some((path) => isWithin(tree.path, path)) ? [''] : pathsIn(tree, heard)
    try {
      await this.parts.worktrees.inTurn(this.worktree, async () => {
        await this.#read(heardIn)
        await this.#inEach((edits) => (heardIn(edits).length > 0 && edits.needsScan ? edits.scan() : undefined))
      })
    } catch (error) {
      // What was heard has not been read, so the next look must find it.
      this.#heard.add('')
      throw error
    } finally {
      if (isUnsure) this.#firstLook.resolve()
    }
    const now = this.session
    const edited = new Set(now.edited)
    const isEdited = this.#lookedAt !== now.edited || heard.some((path) => edited.has(path))
    if (isEdited || isUnsure) await this.parts.looked(now, isEdited || !this.#isWatchNew)
    if (isUnsure) this.#isWatchNew = false
    this.#lookedAt = now.edited
  }

  #read(pathsOf: (edits: TreeEdits) => string[], asked?: readonly string[]): Promise<void> {
    return this.#inEach((edits) => {
      const paths = pathsOf(edits)
      return paths.length > 0 ? edits.read(paths) : undefined
    }, asked)
  }

  async #inEach(step: (edits: TreeEdits) => Promise<void> | undefined, asked: readonly string[] = []): Promise<void> {
    if (this.session.worktree === undefined || this.session.ended) return
    for (const edits of this.#trees) {
      const before = edits.files
      await step(edits)
      // Not only at the end: a land does not wait for the other trees, since its files here count as read.
      if (edits.files !== before && edits !== this.#trees.at(-1)) this.#list(asked)
    }
    this.#list(asked)
  }

  #list(asked: readonly string[]): void {
    const all = this.#trees.flatMap(({ tree, files }) => files.map((file) => joinPath(tree.path, file)))
    const edited = listing(all, asked, this.session.edited)
    if (edited && this.session.worktree !== undefined)
      this.parts.coordination.sessions.update(this.session, { edited }, { actor: this.session.agent })
  }
}
