import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import { Failure } from '@shared/failure'
import { listCommits, type LogQuery } from '../../base/git/log'
import type { Repository } from '../../base/git/repository'
import type { Log } from '../../base/process/log'
import type { Chain, Entry, Link } from './chain'
import { Chains } from './chains'
import { type CommitSummary, summaryOf } from './commits'

const MAX_RUNNING = 4
const MAX_WAITING = 256
// Further back than this, git skips commits faster than they can be checked for merges.
const MAX_FROM_MEMORY = 1000
// Enough of a file's past to tell habit from chance.
const COMMITS_FOR_COMPANIONS = 30

/** Answers as `git log` would, from memory as far as history is a straight line. */
export class CommitLog {
  readonly #chains = new Chains()
  readonly #fromGit = new LRUCache<string, Promise<string[]>>({ maxSize: 200_000 })
  readonly #limit = pLimit(MAX_RUNNING)

  constructor(private readonly log: Log) {}

  /** Says what new commits changed, so that git need not be asked. */
  announce(links: readonly Link[]): void {
    this.#chains.announce(links)
  }

  /** Newest first. */
  async list(repository: Repository, head: string, query: LogQuery): Promise<CommitSummary[]> {
    const summarize = (ids: string[]): Promise<CommitSummary[]> =>
      Promise.all(ids.map((commit) => summaryOf(repository, commit)))
    const wanted = query.skip + query.count
    let found: CommitSummary[] = []
    let rest: string | null = head
    if (query.author === undefined && wanted <= MAX_FROM_MEMORY) {
      await this.#chains.reach(repository, head)
      const known = this.#walk(repository, head, query.path, wanted)
      found = await summarize(known.entries.map((entry) => entry.commit))
      // What a merge brought in is not in the index, so git goes on from there.
      const merge = found.find((commit) => commit.merge)
      if (merge) found = found.slice(0, found.indexOf(merge))
      rest = merge?.commit ?? known.rest
    }
    const page = found.slice(query.skip)
    if (!rest) return page
    const remainder = { ...query, skip: Math.max(0, query.skip - found.length), count: query.count - page.length }
    return [...page, ...(await summarize(await this.#askGit(repository, rest, remainder)))]
  }

  /** The other files of the recent commits that changed `path`, a list for each commit. */
  async companions(repository: Repository, head: string, path: string): Promise<string[][]> {
    await this.#chains.reach(repository, head)
    const { entries } = this.#walk(repository, head, path, COMMITS_FOR_COMPANIONS)
    return entries.map((entry) => entry.together.filter((other) => other !== path))
  }

  /** `rest` is where to go on if memory ended before `count` commits were found. */
  #walk(repository: Repository, head: string, path: string, count: number): { entries: Entry[]; rest: string | null } {
    let entries: Entry[] = []
    let chain = this.#chains.holding(repository, head)
    let rest: string | null = head
    while (chain && rest) {
      entries = entries.concat(chain.changing(rest, path, count - entries.length))
      rest = entries.length === count ? null : chain.below
      const next: Chain | undefined = rest ? this.#chains.holding(repository, rest) : undefined
      if (rest && !next)
        this.#chains.deepen(chain).catch((error: unknown) => this.log.error('Older commits could not be read.', error))
      chain = next
    }
    return { entries, rest }
  }

  #askGit(repository: Repository, head: string, query: LogQuery): Promise<string[]> {
    const key = JSON.stringify([head, query.path, query.author, query.skip, query.count])
    let ids = this.#fromGit.get(key)
    if (ids) return ids
    if (this.#limit.pendingCount >= MAX_WAITING)
      throw new Failure('busy', 'Too many searches of history are waiting.', { hint: 'Try again in 2 seconds.' })
    ids = this.#limit(() => listCommits(repository.dir, head, query))
    this.#fromGit.set(key, ids, { size: query.count + 10 })
    ids.catch(() => this.#fromGit.delete(key))
    return ids
  }
}
