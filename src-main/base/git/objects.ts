import { Failure } from '@shared/failure'
import { folderOf, joinPath } from '@shared/paths'
import { LRUCache } from 'lru-cache'
import { CatFile, type GitObject } from './cat-file'
import { type Entry, MODE, parseTree } from './entries'

export type Tree = ReadonlyMap<string, Entry>

export interface Commit {
  oid: string
  tree: string
  parents: string[]
  /** As git stores it: `Name <address> seconds zone`. */
  author: string
  message: string
}

/** A larger file is left to git, and never read into the host. It is as much as one request can carry. */
export const MAX_BLOB_BYTES = 32 << 20

// Keyed by object id, so one cache serves every repository. About 30 MB when full.
const trees = new LRUCache<string, Tree>({ maxSize: 200_000, sizeCalculation: (tree) => tree.size + 1 })
const rootTrees = new LRUCache<string, string>({ max: 20_000 })
// What has just been read or landed is soon read again: for its names, and as the start of the next edit.
const blobs = new LRUCache<string, Buffer>({ maxSize: 16 << 20, sizeCalculation: (blob) => blob.length + 300 })
const MAX_RECENT_BLOB_BYTES = 256 << 10
// A workspace may have hundreds of projects, so an unused reader does not stay.
const IDLE_MS = 30_000

/** Reads a repository's objects through one long-lived git. A null commit stands for no commit yet. */
export class Objects {
  readonly #loading = new Map<string, Promise<Tree>>()
  readonly #rooting = new Map<string, Promise<string>>()
  readonly #idle = setTimeout(() => this.release(), IDLE_MS).unref()
  #reader: CatFile | undefined

  constructor(private readonly dir: string) {}

  /** The id, type and size of what `name` stands for, if anything. */
  info(name: string): Promise<GitObject | undefined> {
    return this.#ask('info', name)
  }

  /** The id of the object that `name` stands for, such as `HEAD`, or null if there is none. */
  async idOf(name: string): Promise<string | null> {
    return (await this.info(name))?.oid ?? null
  }

  /** An object's size, which costs no reading. 0 if the repository lacks the object. */
  async size(oid: string): Promise<number> {
    return blobs.get(oid)?.length ?? (await this.info(oid))?.size ?? 0
  }

  async blob(oid: string): Promise<Buffer> {
    const recent = blobs.get(oid)
    if (recent) return recent
    const { content } = await this.#read(oid)
    this.noteBlob(oid, content)
    return content
  }

  /** A blob's content, if that can be had without asking git. */
  recentBlob(oid: string): Buffer | undefined {
    return blobs.get(oid)
  }

  noteBlob(oid: string, content: Buffer): void {
    if (content.length > MAX_RECENT_BLOB_BYTES || blobs.has(oid)) return
    // `content` may be a slice, which would keep a much larger buffer alive.
    const copy = Buffer.allocUnsafeSlow(content.length)
    content.copy(copy)
    blobs.set(oid, copy)
  }

  async commit(oid: string): Promise<Commit> {
    const text = (await this.#read(oid)).content.toString()
    const gap = text.indexOf('\n\n')
    const headers = (gap < 0 ? text : text.slice(0, gap)).split('\n')
    const field = (name: string): string[] =>
      headers.filter((line) => line.startsWith(`${name} `)).map((line) => line.slice(name.length + 1))
    const message = gap < 0 ? '' : text.slice(gap + 2)
    return { oid, tree: field('tree').join(), parents: field('parent'), author: field('author').join(), message }
  }

  async treeOf(commit: string): Promise<string> {
    const known = rootTrees.get(commit) ?? this.#rooting.get(commit)
    if (known) return known
    const rooting = this.commit(commit).then(({ tree }) => tree)
    this.#rooting.set(commit, rooting)
    const tree = await rooting.finally(() => this.#rooting.delete(commit))
    rootTrees.set(commit, tree)
    return tree
  }

  tree(oid: string): Tree | Promise<Tree> {
    return trees.get(oid) ?? this.#loading.get(oid) ?? this.#load(oid)
  }

  /** The entries of `path` and of the folders above it, from the top, as far as they exist. */
  async trail(commit: string | null, path: string): Promise<Entry[]> {
    const trail: Entry[] = []
    // A busy host asks this many times a call, and awaiting what is cached would take most of the time.
    let oid = commit === null ? undefined : (rootTrees.get(commit) ?? (await this.treeOf(commit)))
    for (const name of path.split('/')) {
      if (oid === undefined) break
      const entry = (trees.get(oid) ?? (await this.tree(oid))).get(name)
      if (entry) trail.push(entry)
      oid = entry?.mode === MODE.folder ? entry.oid : undefined
    }
    return trail
  }

  /** The entry at `path`. The empty path is the root folder. */
  async entry(commit: string | null, path: string): Promise<Entry | undefined> {
    if (commit === null) return undefined
    let entry: Entry | undefined = { mode: MODE.folder, oid: rootTrees.get(commit) ?? (await this.treeOf(commit)) }
    for (const name of path === '' ? [] : path.split('/')) {
      if (entry?.mode !== MODE.folder) return undefined
      const tree: Tree = trees.get(entry.oid) ?? (await this.tree(entry.oid))
      entry = tree.get(name)
    }
    return entry
  }

  /** The entry at `path`, unless that is a folder. */
  async nonFolder(commit: string | null, path: string): Promise<Entry | undefined> {
    const entry = await this.entry(commit, path)
    return entry?.mode === MODE.folder ? undefined : entry
  }

  /** Reads the folders of these paths side by side. Asked one after another, each would wait for git's answer. */
  async preload(commit: string | null, paths: readonly string[]): Promise<void> {
    if (commit === null) return
    await this.treeOf(commit)
    const onePerFolder = new Map(paths.map((path) => [folderOf(path), path]))
    await Promise.all([...onePerFolder.values()].map((path) => this.trail(commit, path)))
  }

  /** Every entry below a tree that is not a folder, in git's order. */
  async *walk(tree: string, prefix: string): AsyncGenerator<[path: string, entry: Entry]> {
    for (const [name, entry] of await this.tree(tree)) {
      const path = joinPath(prefix, name)
      if (entry.mode === MODE.folder) yield* this.walk(entry.oid, path)
      else yield [path, entry]
    }
  }

  /** Ends the running git, which keeps deleted packs mapped. The next read starts another. */
  release(): void {
    this.#reader?.end()
    this.#reader = undefined
  }

  #load(oid: string): Promise<Tree> {
    const loading = this.#read(oid)
      .then(({ content }) => {
        const tree = parseTree(content, oid.length / 2)
        trees.set(oid, tree)
        return tree
      })
      .finally(() => this.#loading.delete(oid))
    this.#loading.set(oid, loading)
    return loading
  }

  async #read(oid: string): Promise<GitObject> {
    const object = await this.#ask('contents', oid)
    if (!object) throw new Failure('object_missing', `The repository ${this.dir} has no object ${oid}.`)
    return object
  }

  #ask(command: 'info' | 'contents', name: string): Promise<GitObject | undefined> {
    if (!this.#reader?.open) this.#reader = new CatFile(this.dir)
    this.#idle.refresh()
    return this.#reader.ask(command, name)
  }
}
