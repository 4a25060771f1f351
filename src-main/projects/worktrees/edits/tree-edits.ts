import path from 'node:path'
import { withinAny } from '@shared/paths'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import { changesBetween } from '../../../base/git/diff-tree'
import { type Change, entryAfter } from '../../../base/git/entries'
import { holdsEntry } from '../../../base/git/file-ids'
import { asGitSeesIt, statIfPresent } from '../../../base/git/files'
import { hasRawBytes } from '../../../base/git/names'
import type { Session } from '../../../coordination/sessions/session'
import type { OpenProject, Targets } from '../../../coordination/targets'
import { ownFiles } from '../own-work'
import { isApart, isOnDisk, standingOf, type Tree } from '../worktree'
import { scanning, touchedFiles, uncommittedFiles } from './edited-files'

// Beyond these, a scan is quicker. Git compares every pathspec with every tracked file.
const MAX_COMPARED = 2000
const MAX_PATHSPECS = 50
// A watch does not hear of every write, such as one through a hard link, so a tree in use is scanned now and then.
const SCAN_LASTS_MS = 60_000
// These change what git makes of other files.
const RULES = /(^|\/)\.git(ignore|attributes|modules)?(\/|$)/
// A look at a few files does not wait behind the scans of whole trees.
const reading = pLimit(4)

/** Where a tree's HEAD is, and the files that its own commits change. */
interface History {
  head: string | null
  fork: string | null
  committed: string[]
}

/** The files that an agent has changed in one tree, by the project's own paths. Read and scan in the worktree's turn. */
export class TreeEdits {
  #files: string[]
  #history: History | undefined
  /** When the last scan began, and git's state then. */
  #scan: { at: number; stamp: string } | undefined
  /** When each path was last read by itself. */
  readonly #readAt = new LRUCache<string, number>({ max: MAX_COMPARED })
  /** The work that was last taken for a land, by path. */
  #taken = new Map<string, Change>()

  /** `stored` is what the last host knew. It stands until those files are read. */
  constructor(
    private readonly targets: Targets,
    private readonly now: () => { session: Session; tree: Tree },
    stored: string[],
  ) {
    this.#files = stored
  }

  get tree(): Tree {
    return this.now().tree
  }

  get files(): readonly string[] {
    return this.#files
  }

  /** Whether files may have become edits, or ceased to be, without a watch hearing of them. */
  get needsScan(): boolean {
    return this.#scan?.stamp !== this.#stamp() || Date.now() - this.#scan.at > SCAN_LASTS_MS
  }

  /** The commit that the edits were made to. */
  async fork(): Promise<string | null> {
    return (this.#history ?? (await this.#readHistory())).fork
  }

  /** The `files` that may have been written since they were last read. Starts no git. */
  touched(files: readonly string[]): string[] {
    const { dir } = this.tree
    return touchedFiles(dir, files, this.#scan?.at ?? 0).filter((file) => {
      const at = this.#readAt.get(file)
      return at === undefined || touchedFiles(dir, [file], at).length > 0
    })
  }

  /** Call with changes that git has just found. While a file stays like that, git need not be asked about it again. */
  noteTaken(changes: readonly Change[]): void {
    this.#taken = new Map(changes.slice(0, MAX_COMPARED).map((change) => [change.path, change]))
  }

  /** Has git look at every file. */
  async scan(): Promise<void> {
    const scan = { at: Date.now(), stamp: this.#stamp() }
    if (isOnDisk(this.tree)) {
      const { files } = await scanning(() => uncommittedFiles(this.tree.dir))
      const history = await this.#readHistory()
      this.#files = await this.#own(history, [...history.committed, ...files])
      this.#history = history
    } else this.#files = []
    this.#scan = scan
  }

  /** Finds out about these files and folders alone, unless more may have changed with them. */
  async read(paths: readonly string[]): Promise<void> {
    if (!isOnDisk(this.tree) || paths.some((one) => one === '' || RULES.test(one))) return this.scan()
    const history = await this.#readHistory()
    if (this.#scan && history !== this.#history) return this.scan()
    // Git passes over what cannot be read, such as a folder that a container has made its own.
    return this.#read(paths, history).catch(() => this.scan())
  }

  /**
   * Call when the host has moved the tree to a land of all its work. Besides the edits, only the `landed` files can
   * differ now: the agent may have put one back while the land waited.
   */
  async readAfterLand(landed: readonly string[]): Promise<void> {
    if (!this.#scan || !isOnDisk(this.tree)) return this.scan()
    this.#taken.clear()
    const stamp = this.#stamp()
    const history = await this.#readHistory()
    await this.#read([...new Set([...this.#files, ...history.committed, ...landed])], history)
    this.#scan = { ...this.#scan, stamp }
  }

  get #project(): OpenProject {
    return this.targets.project(this.tree.project)
  }

  async #read(paths: readonly string[], history: History): Promise<void> {
    if (paths.length > MAX_COMPARED) return this.scan()
    const [at, tree, { repository }] = [Date.now(), this.tree, this.#project]
    const places = [...new Set(paths.filter((one) => !isApart(tree, one)).map((one) => asGitSeesIt(tree.dir, one)))]
    await repository.objects.preload(history.head, places)
    const algorithm = await repository.algorithm()
    const [doubts, found]: [string[], string[]] = [[], []]
    for (const place of places) {
      const [file, taken] = [path.join(tree.dir, place), this.#taken.get(place)]
      if (holdsEntry(algorithm, file, await repository.objects.entry(history.head, place))) continue
      if (taken && holdsEntry(algorithm, file, entryAfter(taken))) found.push(place)
      else doubts.push(place)
    }
    if (doubts.length > MAX_PATHSPECS || doubts.some(hasRawBytes)) return this.scan()
    const asked = doubts.length > 0 ? (await reading(() => uncommittedFiles(tree.dir, doubts))).files : []
    const isRead = withinAny(places)
    const edited = await this.#own(history, [...history.committed.filter(isRead), ...found, ...asked])
    this.#files = [...new Set([...this.#files.filter((file) => !isRead(file)), ...edited])]
    this.#history = history
    for (const one of paths) this.#readAt.set(one, at)
  }

  /** The known history itself, if it still holds. */
  async #readHistory(): Promise<History> {
    const { session, tree } = this.now()
    const { head, fork } = await standingOf(this.targets, session, tree)
    if (this.#history?.head === head && this.#history.fork === fork) return this.#history
    const changes = head === null || head === fork ? [] : await changesBetween(this.#project.repository, fork, head)
    return { head, fork, committed: changes.map((change) => change.path) }
  }

  #own({ fork }: History, files: readonly string[]): Promise<string[]> {
    return ownFiles(this.#project, this.tree, fork, [...new Set(files)])
  }

  /** Changes with the index and the exclude file, which lie outside the watched folder. */
  #stamp(): string {
    const { gitDir, project } = this.tree
    const commonDir = this.targets.usable(project)?.repository.commonDir ?? gitDir
    const all = [path.join(gitDir, 'index'), path.join(commonDir, 'info', 'exclude')].map(statIfPresent)
    return all.map((stats) => `${stats?.ino}:${stats?.size}:${stats?.ctimeMs}`).join()
  }
}
