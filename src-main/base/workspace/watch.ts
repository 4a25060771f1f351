import fs from 'node:fs'
import { messageOf } from '@shared/failure'
import { Signal } from '@shared/signal'
import type { Log } from '../process/log'
import { FolderWatches } from './watching/folder-watches'
import { type TreeListener, type TreeWatch, watchWholeTree } from './watching/tree-watch'

// A save, or a git command, is a burst of events. They are told together, and at most this often.
const GATHER_MS = 150
// How often a folder that cannot be watched is said to have changed.
const SLOW_LOOK_MS = 10_000
// Beyond this many, naming the paths saves the listener nothing.
const MAX_PATHS = 1000
// Node puts this for the bytes of a name that are not UTF-8, so such a path leads to no file.
const UNDECODED = '\ufffd'

/** Paths are relative to the watched folder, with `/`. A folder stands for all below it, so `''` is anything. */
type OnChange = (paths: string[]) => void

/**
 * Tells of changes on disk. Listeners to the same folder share a watch. It uses Node's own `fs.watch`, because a
 * native library's thread can deadlock a process that starts children.
 */
export class Watcher {
  /** Fires when `problem` changes. */
  readonly changed = new Signal()
  readonly #folders = new Map<string, WatchedFolder>()
  readonly #closing = new Set<Promise<void>>()
  #projects: string[] = []

  /** `listProjects` answers the projects' folders, which are watched even if the repository around them ignores them. */
  constructor(
    private readonly log: Log,
    private readonly listProjects: () => string[],
  ) {}

  /** Why some folder is only looked at now and then. */
  get problem(): string | undefined {
    return [...this.#folders.values()].find((folder) => folder.problem)?.problem
  }

  /**
   * Watches `dir`, a real location, until the returned function is called. A new watch takes a moment to begin, and
   * then tells `['']`, so that no change is missed.
   */
  watch(dir: string, onChange: OnChange): () => void {
    const folder = this.#folders.get(dir) ?? this.#open(dir)
    const listener: OnChange = (paths) => onChange(paths)
    folder.listeners.add(listener)
    return () => {
      if (!folder.listeners.delete(listener) || folder.listeners.size > 0) return
      this.#folders.delete(dir)
      folder.close()
      if (folder.problem) this.changed.emit()
    }
  }

  async close(): Promise<void> {
    for (const folder of this.#folders.values()) folder.close()
    this.#folders.clear()
    await Promise.all(this.#closing)
  }

  #open(dir: string): WatchedFolder {
    const folder = new WatchedFolder(dir, {
      begin: (listener) =>
        process.platform === 'linux'
          ? new FolderWatches(dir, listener, () => this.#currentProjects())
          : watchWholeTree(dir, listener),
      end: (watch) => {
        const closing = watch.close().finally(() => this.#closing.delete(closing))
        this.#closing.add(closing)
      },
      report: (problem) => {
        if (problem) this.log.error(problem)
        this.changed.emit()
      },
    })
    this.#folders.set(dir, folder)
    return folder
  }

  #currentProjects(): string[] {
    try {
      this.#projects = this.listProjects()
    } catch {
      // The calls that need a broken manifest will say what is wrong with it. Until then the last list stands.
    }
    return this.#projects
  }
}

interface Keeper {
  begin(listener: TreeListener): TreeWatch
  end(watch: TreeWatch): void
  report(problem: string | undefined): void
}

class WatchedFolder {
  readonly listeners = new Set<OnChange>()
  problem: string | undefined
  readonly #paths = new Set<string>()
  /** A watch that has been replaced may still report, so reports count only from the current attempt. */
  #attempt: { watch?: TreeWatch } | undefined
  #gathering: NodeJS.Timeout | undefined
  #slowLooks: NodeJS.Timeout | undefined
  #hasBegun = false

  constructor(
    private readonly dir: string,
    private readonly keeper: Keeper,
  ) {
    this.#renew()
  }

  close(): void {
    clearTimeout(this.#gathering)
    clearInterval(this.#slowLooks)
    this.#endAttempt()
  }

  #endAttempt(): void {
    if (this.#attempt?.watch) this.keeper.end(this.#attempt.watch)
    this.#attempt = undefined
  }

  #renew(): void {
    this.#endAttempt()
    const attempt: { watch?: TreeWatch } = (this.#attempt = {})
    const ifCurrent = (report: () => void): void => (this.#attempt === attempt ? report() : undefined)
    try {
      attempt.watch = this.keeper.begin({
        begun: () => ifCurrent(() => this.#recover()),
        changed: (file) => ifCurrent(() => this.#note(file)),
        lost: () => ifCurrent(() => this.#renew()),
        failed: (error) => ifCurrent(() => this.#fallBack(error)),
      })
    } catch (error) {
      this.#fallBack(error)
    }
  }

  #recover(): void {
    this.#hasBegun = true
    this.#paths.add('')
    this.#tell()
    clearInterval(this.#slowLooks)
    if (!this.problem) return
    this.problem = undefined
    this.keeper.report(undefined)
  }

  #fallBack(error: unknown): void {
    this.#endAttempt()
    this.#note('')
    const outOfWatches = /ENOSPC|EMFILE/.test(messageOf(error))
    clearInterval(this.#slowLooks)
    this.#slowLooks = setInterval(() => (outOfWatches ? this.#note('') : this.#renew()), SLOW_LOOK_MS).unref()
    // A worktree is deleted a moment before its watch ends.
    if (this.problem || (this.#hasBegun && !fs.existsSync(this.dir))) return
    const cause = outOfWatches
      ? 'The system is out of file watches: raise fs.inotify.max_user_watches.'
      : messageOf(error)
    this.problem = `${this.dir} cannot be watched, so changes show within ${SLOW_LOOK_MS / 1000} s. ${cause}`
    this.keeper.report(this.problem)
  }

  #note(changed: string): void {
    this.#paths.add(this.#paths.size < MAX_PATHS && !changed.includes(UNDECODED) ? changed : '')
    this.#gathering ??= setTimeout(() => this.#tell(), GATHER_MS)
  }

  #tell(): void {
    const paths = this.#paths.has('') ? [''] : [...this.#paths]
    this.#paths.clear()
    clearTimeout(this.#gathering)
    this.#gathering = undefined
    for (const listener of this.listeners) listener(paths)
  }
}
