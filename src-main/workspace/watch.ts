import fs from 'node:fs'
import path from 'node:path'
import parcel from '@parcel/watcher'
import { messageOf } from '@shared/failure'
import { Signal } from '@shared/signal'
import type { Log } from '../process/log'

// A save, or a git command, is a burst of events. They are told together, and at most this often.
const GATHER_MS = 150
// How often a folder that cannot be watched is said to have changed.
const SLOW_LOOK_MS = 10_000
// After this many listings in a row that fail, the next waits for a slow look.
const MAX_RETRIES = 5
const VANISHED = /no such file|not a directory/i
// Beyond this many, naming the paths saves the listener nothing.
const MAX_PATHS = 1000
// Folders that are large or busy, and whose changes tell nothing about a project's state.
const UNWATCHED = ['node_modules', '.venv', '__pycache__', '.git/objects', '.git/lfs', '.git/logs']
const IGNORE = UNWATCHED.flatMap((name) => [`**/${name}`, `**/${name}/**`])
// Named, because the default first starts a shell to look for Watchman.
const BACKENDS: Partial<Record<NodeJS.Platform, parcel.BackendType>> = {
  linux: 'inotify',
  darwin: 'fs-events',
  win32: 'windows',
}

/** Paths are relative to the watched folder, with `/`. A folder stands for all below it, so `''` is anything. */
export type OnChange = (paths: string[]) => void

/** Tells of changes on disk. Those who watch one folder share one subscription. */
export class Watcher {
  /** Fires when `problem` changes. */
  readonly changed = new Signal()
  readonly #log: Log
  readonly #folders = new Map<string, WatchedFolder>()
  // The library shares its listing of a folder between subscriptions, so they begin and end one at a time.
  #steps = Promise.resolve()

  constructor(log: Log) {
    this.#log = log
  }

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

  close(): Promise<void> {
    for (const folder of this.#folders.values()) folder.close()
    this.#folders.clear()
    return this.#steps
  }

  #open(dir: string): WatchedFolder {
    const folder = new WatchedFolder(dir, {
      enqueue: (step) => {
        this.#steps = this.#steps.then(step).catch((error) => this.#log.error(`Watching ${dir} failed.`, error))
      },
      report: (problem) => {
        if (problem) this.#log.error(problem)
        this.changed.emit()
      },
    })
    this.#folders.set(dir, folder)
    return folder
  }
}

interface Keeper {
  enqueue(step: () => Promise<void>): void
  report(problem: string | undefined): void
}

class WatchedFolder {
  readonly listeners = new Set<OnChange>()
  problem: string | undefined
  readonly #dir: string
  readonly #keeper: Keeper
  readonly #paths = new Set<string>()
  #subscription: parcel.AsyncSubscription | undefined
  #gathering: NodeJS.Timeout | undefined
  #slowLooks: NodeJS.Timeout | undefined
  #retries = 0
  #renewing = false
  #closed = false

  constructor(dir: string, keeper: Keeper) {
    this.#dir = dir
    this.#keeper = keeper
    this.#renew()
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#gathering)
    clearInterval(this.#slowLooks)
    this.#renew()
  }

  #renew(): void {
    if (this.#renewing) return
    this.#renewing = true
    this.#keeper.enqueue(async () => {
      this.#renewing = false
      // It fails for a folder that has been deleted, whose watches are gone anyway.
      await this.#subscription?.unsubscribe().catch(() => {})
      this.#subscription = undefined
      if (this.#closed) return
      const options = { ignore: IGNORE, backend: BACKENDS[process.platform] }
      try {
        this.#subscription = await parcel.subscribe(this.#dir, (error, events) => this.#hear(error, events), options)
        this.#recover()
      } catch (error) {
        // A folder below went away while the library was listing it. The next listing will not have it.
        if (VANISHED.test(messageOf(error)) && fs.existsSync(this.#dir) && this.#retries++ < MAX_RETRIES)
          return this.#renew()
        this.#fallBack(error)
      }
      this.#note('')
    })
  }

  #hear(error: Error | null, events: parcel.Event[]): void {
    // An error here means that events were dropped.
    if (error) return this.#renew()
    for (const event of events) this.#note(path.relative(this.#dir, event.path).split(path.sep).join('/'))
    // On Linux a new folder gets a watch, but the folders that it already holds by then do not.
    if (process.platform === 'linux' && events.some((event) => event.type === 'create' && holdsFolders(event.path)))
      this.#renew()
  }

  #recover(): void {
    this.#retries = 0
    if (!this.problem) return
    this.problem = undefined
    clearInterval(this.#slowLooks)
    this.#keeper.report(undefined)
  }

  #fallBack(error: unknown): void {
    if (this.problem || this.#closed) return
    const outOfWatches = /no space left|too many open files/i.test(messageOf(error))
    const cause = outOfWatches
      ? 'The system is out of file watches: raise fs.inotify.max_user_watches.'
      : messageOf(error)
    this.problem = `${this.#dir} cannot be watched, so changes show within ${SLOW_LOOK_MS / 1000} s. ${cause}`
    this.#slowLooks = setInterval(() => (outOfWatches ? this.#note('') : this.#renew()), SLOW_LOOK_MS).unref()
    this.#keeper.report(this.problem)
  }

  #note(changed: string): void {
    if (this.#closed) return
    this.#paths.add(this.#paths.size < MAX_PATHS ? changed : '')
    this.#gathering ??= setTimeout(() => {
      const paths = this.#paths.has('') ? [''] : [...this.#paths]
      this.#paths.clear()
      this.#gathering = undefined
      for (const listener of this.listeners) listener(paths)
    }, GATHER_MS)
  }
}

function holdsFolders(file: string): boolean {
  try {
    return (
      fs.lstatSync(file).isDirectory() && fs.readdirSync(file, { withFileTypes: true }).some((one) => one.isDirectory())
    )
  } catch {
    // It has gone again, and its removal is an event of its own.
    return false
  }
}
