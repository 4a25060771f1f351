import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as rest } from 'node:timers/promises'
import { codeOf } from '@shared/failure'
import { folderOf, joinPath, withinAny } from '@shared/paths'
import { statIfPresent } from '../../git/files'
import { IgnoreRules, type RuleChange } from './ignore-rules'
import { inSlices, leafTest, overflowed, watchEntries } from './inotify'
import { GIT_STORE, type TreeListener, type TreeWatch } from './tree-watch'

// New folders come in bursts, and git is asked about a whole burst at once.
const GATHER_MS = 50
// Every land writes the index, and a look at it starts git.
const INDEX_LOOK_MS = 2000
// Beyond this many entries that came or went, beginning again is quicker.
const MAX_REPLACED = 50_000
// A folder that has gone is reported by its parent's watch. Git cannot see into a folder that cannot be read.
const PASSED_OVER = ['ENOENT', 'ENOTDIR', 'EACCES', 'ELOOP', 'ENAMETOOLONG']

/** On Linux each folder takes a watch, and a user has only so many. So ignored folders are left out. */
export class FolderWatches implements TreeWatch {
  readonly #rules: IgnoreRules
  readonly #watched = new Map<string, fs.FSWatcher>()
  /** The outermost folders that are left out. */
  readonly #skipped = new Set<string>()
  /** Entries that came or went since the last update. */
  readonly #replaced = new Set<string>()
  readonly #stopListening: () => void
  readonly #isLeaf: (dir: string) => boolean
  #projects: readonly string[]
  #ruleChange: RuleChange | undefined
  #indexLook: NodeJS.Timeout | undefined
  #updates: Promise<void>
  #isUpdateQueued = false
  #begun = false
  #closed = false

  constructor(
    private readonly root: string,
    private readonly listener: TreeListener,
    private readonly listProjects: () => readonly string[],
  ) {
    this.#projects = listProjects()
    this.#isLeaf = leafTest(root)
    this.#rules = new IgnoreRules(root, (change) => this.#hearOfRules(change))
    // Not at once, or the watch that replaces this one would hear the same signal.
    this.#stopListening = overflowed.listen(() => queueMicrotask(() => listener.lost()))
    this.#updates = this.#begin().catch((error: unknown) => listener.failed(error))
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#stopListening()
    clearTimeout(this.#indexLook)
    await this.#updates
    await this.#drop([''])
  }

  async #begin(): Promise<void> {
    await this.#descend(this.#enter(''))
    this.#begun = true
    this.listener.begun()
  }

  #hear(folder: string, name: string, isReplaced: boolean): void {
    const file = joinPath(folder, name)
    // An event about the watched folder itself comes under that folder's own name.
    if (folder === '' && isReplaced && name === path.basename(this.root) && !this.#isFolder(name))
      return this.listener.lost()
    if (GIT_STORE.test(file)) return
    this.listener.changed(file)
    if (isReplaced) this.#replaced.add(file)
    if (this.#replaced.size > MAX_REPLACED) return this.listener.lost()
    if (name === '.gitignore') this.#ruleChange = 'rules'
    this.#queueUpdate()
  }

  #hearOfRules(change: RuleChange): void {
    const queue = (): void => {
      if (this.#ruleChange !== 'rules') this.#ruleChange = change
      this.#queueUpdate()
    }
    if (change === 'rules') return queue()
    if (this.#closed) return
    this.#indexLook ??= setTimeout(() => {
      this.#indexLook = undefined
      queue()
    }, INDEX_LOOK_MS).unref()
  }

  #queueUpdate(): void {
    if (this.#isUpdateQueued || this.#closed) return
    this.#isUpdateQueued = true
    this.#updates = this.#updates
      .then(() => rest(GATHER_MS))
      .then(() => this.#update())
      .catch((error: unknown) => this.listener.failed(error))
  }

  async #update(): Promise<void> {
    this.#isUpdateQueued = false
    if (this.#closed) return
    const replaced = [...this.#replaced]
    this.#replaced.clear()
    await this.#drop(replaced.filter((file) => this.#watched.has(file) || this.#skipped.has(file)))
    const found: string[] = []
    await this.#each(replaced, (file) => {
      // A new `.git` is a checkout's only once git has filled it.
      const holder = /^(?:(.*?)\/)?\.git(?:\/|$)/.exec(file)
      if (holder && this.#watched.has(holder[1] ?? '') && this.#rules.notice(holder[1] ?? ''))
        this.#ruleChange = 'rules'
      if (this.#watched.has(folderOf(file)) && this.#isFolder(file)) found.push(file)
    })
    await this.#judgeAgain()
    await this.#descend(found.filter((folder) => this.#watched.has(folderOf(folder))))
  }

  /** Follows a change of the ignore rules, of what is tracked, or of the workspace's projects. */
  async #judgeAgain(): Promise<void> {
    const projects = this.listProjects()
    const change = projects.join('\0') === this.#projects.join('\0') ? this.#ruleChange : 'rules'
    this.#projects = projects
    this.#ruleChange = undefined
    if (change === 'rules') {
      const unwanted = await this.#rules.unwanted(this.#watched.keys(), projects)
      await this.#drop([...unwanted])
      for (const folder of unwanted) if (this.#watched.has(folderOf(folder))) this.#skipped.add(folder)
    }
    if (!change) return
    const skipped = [...this.#skipped]
    this.#skipped.clear()
    await this.#descend(skipped)
  }

  /** Watches these folders and all below them, a level at a time, so that git is asked once for each level. */
  async #descend(folders: string[]): Promise<void> {
    for (let level = folders; level.length > 0 && !this.#closed;) {
      const unwanted = await this.#rules.unwanted(level, this.#projects)
      const below: string[][] = []
      await this.#each(level, (folder) => {
        if (unwanted.has(folder)) this.#skipped.add(folder)
        else if (!this.#watched.has(folder)) below.push(this.#enter(folder))
      })
      level = below.flat()
    }
  }

  /** Watches one folder, and answers the folders in it. The watch comes first, so that no new entry is missed. */
  #enter(folder: string): string[] {
    const dir = path.join(this.root, folder)
    this.#watched.set(
      folder,
      watchEntries(dir, (name, isReplaced) => this.#hear(folder, name, isReplaced)),
    )
    if (!this.#begun && this.#isLeaf(dir) && !statIfPresent(path.join(dir, '.git'))) return []
    const folders: string[] = []
    for (const entry of fs.readdirSync(dir, { withFileTypes: true })) {
      if (entry.name === '.git') this.#rules.notice(folder)
      if (!entry.isDirectory() && !this.#begun) continue
      const file = joinPath(folder, entry.name)
      if (GIT_STORE.test(file)) continue
      if (entry.isDirectory()) folders.push(file)
      // The entry was written before its folder had a watch.
      if (this.#begun) this.listener.changed(file)
    }
    return folders
  }

  async #drop(folders: readonly string[]): Promise<void> {
    if (folders.length === 0) return
    const isDropped = withinAny(folders)
    for (const folder of this.#skipped) if (isDropped(folder)) this.#skipped.delete(folder)
    await inSlices(this.#watched, ([folder, handle]) => {
      if (!isDropped(folder)) return
      handle.close()
      this.#watched.delete(folder)
      this.#rules.forget(path.basename(folder) === '.git' ? folderOf(folder) : folder)
    })
  }

  #each(files: readonly string[], step: (file: string) => void): Promise<void> {
    return inSlices(files, (file) => {
      try {
        if (!this.#closed) step(file)
      } catch (error) {
        if (!PASSED_OVER.includes(codeOf(error) ?? '')) throw error
      }
    })
  }

  #isFolder(file: string): boolean {
    return statIfPresent(path.join(this.root, file))?.isDirectory() === true
  }
}
