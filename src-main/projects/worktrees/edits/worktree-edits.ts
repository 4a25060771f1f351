import { BY_HOST } from '@shared/events'
import { isWithin, joinPath } from '@shared/paths'
import type { Upkeep } from '../../../base/async/upkeep'
import { changesBetween } from '../../../base/git/diff-tree'
import type { Foundation } from '../../../coordination/foundation'
import type { Session } from '../../../coordination/sessions/session'
import { pathIn } from '../../../coordination/targets'
import { ownFiles } from '../own-work'
import { isOnDisk, standingOf, type Tree, type Worktree } from '../worktree'
import type { Worktrees } from '../worktrees'
import { listing, looksAt, scanning, touchedFiles, uncommittedFiles } from './edited-files'

// Beyond this many paths between two looks, anything may have changed.
const MAX_HEARD = 2000

interface WorktreeEditsParts extends Foundation<'coordination' | 'watcher' | 'log'> {
  worktrees: Worktrees
  /** Called when the contents of a session's edited files may have changed. `isNews` is false for those that a restart finds. */
  looked(session: Session, isNews: boolean): Promise<void>
}

interface Scan {
  /** When the scan began. */
  at: number
  fork: string | null
  /** Workspace paths. */
  files: string[]
}

/** The files of a tree that may have been written since its scan, as workspace paths. */
interface Touched {
  tree: Tree
  files: string[]
}

/** Keeps a session's edited files equal to what differs in its worktree, committed or not. */
export class WorktreeEdits {
  readonly #firstSeen: Session
  readonly #scans = new Map<Tree, Scan>()
  readonly #due = new Set<Tree>()
  /** Workspace paths, since the last look. */
  readonly #heard = new Set<string>()
  readonly #looks: Upkeep
  readonly #unwatch: () => void
  readonly #unlisten: () => void

  constructor(
    private readonly parts: WorktreeEditsParts,
    session: Session,
    readonly worktree: Worktree,
  ) {
    this.#firstSeen = session
    let before = session.edited
    // A new watch says that anything may have changed.
    let isWatchNew = true
    const look = async (): Promise<void> => {
      const heard = [...this.#heard]
      this.#heard.clear()
      await parts.worktrees.inTurn(worktree, () => this.scan([...this.#due]))
      const now = this.#session
      const edited = new Set(now.edited)
      const isEdited = before !== now.edited || heard.some((path) => edited.has(path))
      const isUnsure = heard.includes('')
      if (isEdited || isUnsure) await parts.looked(now, isEdited || !isWatchNew)
      if (isUnsure) isWatchNew = false
      before = now.edited
    }
    this.#looks = looksAt(worktree.path, parts.log, look)
    this.#unwatch = parts.watcher.watch(worktree.path, (paths) => this.#hear(paths))
    this.#unlisten = parts.worktrees.setUps.sortedOut.listen((path) => path === worktree.path && this.#hear(['']))
  }

  /** The commit that the edits in a tree were made to. Unknown until the tree is scanned. */
  forkOf(tree: Tree): string | null | undefined {
    return this.#scans.get(tree)?.fork
  }

  /** Call in the worktree's turn. */
  async scan(trees: readonly Tree[] = this.worktree.trees, asked: readonly string[] = []): Promise<void> {
    if (this.#session.worktree === undefined || this.#session.ended) return
    for (const tree of trees) {
      this.#due.delete(tree)
      this.#scans.set(tree, await this.#read(tree))
    }
    this.#list(asked)
  }

  /** Makes sure that the session lists each of `files` (workspace paths) that is edited at this very moment. */
  catchUp(files: readonly string[]): Promise<void> {
    return this.#ifTouched(files, (touched) =>
      this.scan(
        touched.map(({ tree }) => tree),
        files,
      ),
    )
  }

  /** A cheap `catchUp`, which scans no tree. An edit that was just undone or just committed is left to the watcher. */
  glance(files: readonly string[]): Promise<void> {
    const listed = new Set(this.#session.edited)
    const unlisted = files.filter((file) => !listed.has(file))
    return this.#ifTouched(unlisted, async (touched) => {
      for (const one of touched) await this.#readFiles(one)
      await this.scan(
        touched.map(({ tree }) => tree).filter((tree) => !this.#scans.has(tree)),
        files,
      )
    })
  }

  close(): Promise<void> {
    this.#unwatch()
    this.#unlisten()
    return this.#looks.close()
  }

  get #session(): Session {
    return this.parts.coordination.sessions.current(this.#firstSeen)
  }

  async #ifTouched(files: readonly string[], read: (touched: readonly Touched[]) => Promise<void>): Promise<void> {
    const touched = this.worktree.trees.flatMap((tree) => {
      const inner = files.filter((file) => isWithin(file, tree.path)).map((file) => pathIn(tree, file))
      const found = touchedFiles(tree.dir, inner, this.#scans.get(tree)?.at ?? 0)
      return found.length > 0 ? [{ tree, files: found.map((file) => joinPath(tree.path, file)) }] : []
    })
    const isCut =
      [...this.#scans.values()].reduce((sum, scan) => sum + scan.files.length, 0) > this.#session.edited.length
    if (touched.length === 0) return isCut ? this.#list(files) : undefined
    try {
      await this.parts.worktrees.inTurn(this.worktree, () => read(touched))
    } catch (error) {
      // One broken worktree must neither fail every land nor let one pass unseen.
      this.parts.log.error(`The edits in ${this.worktree.path} could not be read.`, error)
      const edited = [...new Set([...this.#session.edited, ...touched.flatMap((one) => one.files)])]
      this.parts.coordination.sessions.update(this.#session, { edited }, BY_HOST)
    }
  }

  #hear(paths: readonly string[]): void {
    for (const tree of this.worktree.trees) {
      const folder = tree.dir.slice(this.worktree.path.length + 1).replaceAll('\\', '/')
      if (paths.some((path) => isWithin(path, folder) || isWithin(folder, path))) this.#due.add(tree)
    }
    // A worktree of one project begins at that project's folder.
    const prefix = this.worktree.trees.find(({ dir }) => dir === this.worktree.path)?.path ?? ''
    for (const path of paths) this.#heard.add(path && this.#heard.size < MAX_HEARD ? joinPath(prefix, path) : '')
    if (this.#due.size > 0) void this.#looks.run()
  }

  async #read(tree: Tree): Promise<Scan> {
    const at = Date.now()
    if (!isOnDisk(tree)) return { at, fork: null, files: [] }
    const project = this.parts.coordination.targets.project(tree.project)
    const { files } = await scanning(() => uncommittedFiles(tree.dir))
    const { head, fork } = await standingOf(this.parts.coordination.targets, this.#session, tree)
    const committed = head === null || head === fork ? [] : await changesBetween(project.repository, fork, head)
    const all = new Set([...committed.map((change) => change.path), ...files])
    return { at, fork, files: await this.#own(tree, fork, [...all]) }
  }

  /** The agent's own among a tree's changed files, as workspace paths. */
  async #own(known: Tree, fork: string | null, files: readonly string[]): Promise<string[]> {
    const { worktrees, coordination } = this.parts
    const tree = worktrees.records.current(this.worktree).trees.find((one) => one.project === known.project) ?? known
    const own = await ownFiles(coordination.targets.project(tree.project), tree, fork, files)
    return own.map((file) => joinPath(tree.path, file))
  }

  /** Adds those of the files that are edits to their tree's last scan. */
  async #readFiles({ tree, files }: Touched): Promise<void> {
    const scan = this.#scans.get(tree)
    if (!scan || !isOnDisk(tree)) return
    const found = await uncommittedFiles(
      tree.dir,
      files.map((file) => pathIn(tree, file)),
    )
    const edited = await this.#own(tree, scan.fork, found.files)
    scan.files = [...new Set([...scan.files, ...edited])]
  }

  #list(asked: readonly string[]): void {
    // After a restart, what was stored stands until every tree has been scanned.
    const unscanned = this.#scans.size < this.worktree.trees.length ? this.#session.edited : []
    const all = [...[...this.#scans.values()].flatMap((scan) => scan.files), ...unscanned]
    const edited = listing(all, asked, this.#session.edited)
    if (edited && this.#session.worktree !== undefined)
      this.parts.coordination.sessions.update(this.#session, { edited }, { actor: this.#session.agent })
  }
}
