import { hash } from 'node:crypto'
import path from 'node:path'
import pLimit from 'p-limit'
import { GitConfig } from './config'
import { readStateFile } from './files'
import type { Joiner } from './joins'
import { KeptGits } from './kept-git'
import { Objects } from './objects'

export type HashAlgorithm = 'sha1' | 'sha256'

export function objectId(algorithm: HashAlgorithm, type: 'blob' | 'tree', content: Buffer): string {
  return hash(algorithm, Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]))
}

/** Where a checkout keeps its HEAD and index. In a linked worktree, `.git` is a file that names the folder. */
export function gitDirOf(checkout: string): string {
  const link = readStateFile(checkout, '.git')
  return path.resolve(checkout, link === undefined ? '.git' : link.replace(/^gitdir: /, ''))
}

export function commonDirOf(gitDir: string): string {
  return path.resolve(gitDir, readStateFile(gitDir, 'commondir') ?? '.')
}

/** What is worth keeping open for one repository, so that the common reads start no process. */
export class Repository {
  readonly gitDir: string
  /** Holds the objects and branches, which all worktrees share. */
  readonly commonDir: string
  readonly objects: Objects
  readonly gits = new KeptGits()
  /** Commits are written in turn by one kept git. A second one's pack would make the host replace the first. */
  readonly writing = pLimit(1)
  #config: GitConfig | undefined
  #reading: Promise<GitConfig> | undefined

  constructor(
    readonly dir: string,
    readonly joiner?: Joiner,
  ) {
    this.gitDir = gitDirOf(dir)
    this.commonDir = commonDirOf(this.gitDir)
    this.objects = new Objects(dir)
  }

  async config(): Promise<GitConfig> {
    if (this.#config && !this.#config.outdated) return this.#config
    this.#reading ??= GitConfig.read(this.dir).finally(() => (this.#reading = undefined))
    return (this.#config = await this.#reading)
  }

  async algorithm(): Promise<HashAlgorithm> {
    const config = this.#config ?? (await this.config())
    return config.get('extensions.objectformat') === 'sha256' ? 'sha256' : 'sha1'
  }

  /** What to give git in place of `commit` when there is none yet: the empty tree. */
  async treeish(commit: string | null): Promise<string> {
    return commit ?? objectId(await this.algorithm(), 'tree', Buffer.alloc(0))
  }
}

/** The open repositories, by folder. */
export class Repositories {
  readonly #open = new Map<string, Repository>()

  constructor(private readonly joiner?: Joiner) {}

  at(dir: string): Repository {
    let repository = this.#open.get(dir)
    if (!repository) this.#open.set(dir, (repository = new Repository(dir, this.joiner)))
    return repository
  }

  async close(): Promise<void> {
    for (const repository of this.#open.values()) repository.objects.release()
    await Promise.all([...this.#open.values()].map(({ gits }) => gits.release()))
  }
}
