import { Signal } from '@shared/signal'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import { type BranchCommit, branchCommits } from '../../base/git/log'
import type { Repository } from '../../base/git/repository'
import { CommitIndex } from './commit-index'

// About 20 MB. A base that is older than the log costs one git process, once.
const MAX_COMMITS = 30_000
const MAX_DETOUR_COMMITS = 100_000
const MAX_LOGS = 500

/** The commits that touched a path of the project, newest first. */
export type Since = (path: string) => BranchCommit[]

/** What the branch gained between a base that the log does not hold and the log's commit `joinsAt`. */
interface Detour {
  index: CommitIndex
  joinsAt: string
}

/** A branch's recent first-parent history, so that "what has landed since my base" starts no process. */
class BranchLog {
  #index = new CommitIndex()
  /** How many commits of the log each commit holds. The log's first parent holds none. */
  #held = new Map<string | null, number>()
  readonly #detours = new LRUCache<string, Detour>({
    maxSize: MAX_DETOUR_COMMITS,
    sizeCalculation: (detour) => Math.min(detour.index.commits.length + 10, MAX_DETOUR_COMMITS),
  })
  readonly #inTurn = pLimit(1)

  constructor(private readonly dir: string) {}

  /** Starts the log anew if it lacks the first commit's parent, as after history was rewritten. */
  extend(commits: readonly BranchCommit[]): void {
    const [first] = commits
    if (!first) return
    const kept = this.#held.get(first.parent)
    if (kept === undefined) this.#restart(first.parent)
    else while (this.#index.commits.length > kept) this.#held.delete(this.#index.pop()?.commit ?? '')
    for (const commit of commits) {
      this.#index.push(commit)
      this.#held.set(commit.commit, this.#index.commits.length)
    }
    if (this.#index.commits.length <= MAX_COMMITS) return
    const newer = this.#index.commits.slice(-MAX_COMMITS / 2)
    this.#held.clear()
    this.extend(newer)
  }

  /** Use the returned function at once, before the log changes. */
  since(base: string | null, head: string): Since | Promise<Since> {
    return this.#fromMemory(base, head) ?? this.#inTurn(() => this.#read(base, head))
  }

  #fromMemory(base: string | null, head: string): Since | undefined {
    const index = this.#index
    const to = this.#held.get(head)
    const detour = this.#held.has(base) ? undefined : this.#detours.get(String(base))
    const from = this.#held.get(detour ? detour.joinsAt : base)
    if (to === undefined || from === undefined || (detour && from > to)) return undefined
    return (path) => [...index.touching(path, from, to), ...(detour?.index.touching(path) ?? [])]
  }

  async #read(base: string | null, head: string): Promise<Since> {
    const newest = this.#index.commits.at(-1)?.commit ?? this.#held.keys().next().value
    if (!this.#held.has(head) && newest) this.extend(await branchCommits(this.dir, newest, head).catch(() => []))
    if (!this.#held.has(head)) this.#restart(head)
    const known = this.#fromMemory(base, head)
    if (known) return known
    const index = new CommitIndex(await branchCommits(this.dir, base, head))
    this.#detours.set(String(base), { index, joinsAt: head })
    return (path) => index.touching(path)
  }

  #restart(start: string | null): void {
    this.#index = new CommitIndex()
    this.#held = new Map([[start, 0]])
  }
}

export class BranchLogs {
  /** Commits that the host has written for a branch, oldest first, just before it moves the branch to them. */
  readonly announced = new Signal<{ repository: Repository; ref: string; commits: readonly BranchCommit[] }>()
  readonly #logs = new LRUCache<string, BranchLog>({ max: MAX_LOGS })

  announce(repository: Repository, ref: string, commits: readonly BranchCommit[]): void {
    this.#of(repository, ref).extend(commits)
    this.announced.emit({ repository, ref, commits })
  }

  since(repository: Repository, ref: string, base: string | null, head: string): Since | Promise<Since> {
    return this.#of(repository, ref).since(base, head)
  }

  #of({ dir }: Repository, ref: string): BranchLog {
    const key = `${ref} ${dir}`
    let log = this.#logs.get(key)
    if (!log) this.#logs.set(key, (log = new BranchLog(dir)))
    return log
  }
}
