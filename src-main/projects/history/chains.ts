import { LRUCache } from 'lru-cache'
import { newestCommits } from '../../base/git/log'
import type { Repository } from '../../base/git/repository'
import { Chain, type Link } from './chain'

// About 150,000 commits of two files each, in some 50 MB, for all projects together.
const MAX_WEIGHT = 2_000_000
const MAX_CHAINS = 256
// Few enough that the first answer about a large repository comes within a second.
const FIRST_READ = 1000
const DEEPER_READ = 5000

interface Held {
  repository: Repository
  chain: Chain
  deepening: boolean
}

/** The stretches of history that are held in memory. Lands extend them with no process; other commits cost one. */
export class Chains {
  /** The most recently extended last. */
  #held: Held[] = []
  readonly #announced = new LRUCache<string, Link>({
    maxSize: 100_000,
    sizeCalculation: (link) => link.paths.length + 1,
  })
  readonly #reading = new Map<Repository, Promise<unknown>>()

  /** Says what new commits changed, so that git need not be asked. */
  announce(links: readonly Link[]): void {
    for (const link of links) this.#announced.set(link.commit, link)
  }

  holding(repository: Repository, commit: string): Chain | undefined {
    return this.#held.findLast((held) => held.repository === repository && held.chain.has(commit))?.chain
  }

  /** Brings `head` into a chain, unless it changed more files than can be listed. */
  async reach(repository: Repository, head: string): Promise<void> {
    const asked = new Set<string>()
    for (let gap = this.#follow(repository, head); gap && !asked.has(gap); gap = this.#follow(repository, head)) {
      let reading = this.#reading.get(repository)
      if (!reading) {
        asked.add(gap)
        reading = this.#read(repository, gap).finally(() => this.#reading.delete(repository))
        this.#reading.set(repository, reading)
      }
      await reading
    }
  }

  /** Reads further back, for a chain that was too short for a question. */
  async deepen(chain: Chain): Promise<void> {
    const held = this.#held.find((one) => one.chain === chain)
    const { below } = chain
    if (!held || held.deepening || !below || this.#weight() > MAX_WEIGHT * 0.7) return
    held.deepening = true
    const links = await newestCommits(held.repository.dir, below, [], DEEPER_READ)
    // After a failure, or a commit too large to list, the flag stays and git is not asked again.
    held.deepening = links.length === 0
    if (chain.below === below) chain.deepen(links)
    this.#bound()
  }

  /** Adds the announced commits that lead to `head`. Returns the commit that keeps them from joining a chain. */
  #follow(repository: Repository, head: string): string | undefined {
    const links: Link[] = []
    let commit: string | null = head
    while (commit && !this.holding(repository, commit)) {
      const link = this.#announced.peek(commit)
      if (!link) return commit
      links.push(link)
      commit = link.parent
    }
    this.#add(repository, links)
    return undefined
  }

  async #read(repository: Repository, head: string): Promise<void> {
    const tips = this.#held.flatMap((held) => (held.repository === repository ? (held.chain.tip ?? []) : []))
    const beyondTips = await newestCommits(repository.dir, head, tips, FIRST_READ)
    // A commit further back than any chain reaches begins a new chain.
    const links = beyondTips.length > 0 ? beyondTips : await newestCommits(repository.dir, head, [], FIRST_READ)
    const known = links.findIndex((link) => this.holding(repository, link.commit))
    this.#add(repository, known < 0 ? links : links.slice(0, known))
  }

  #add(repository: Repository, links: readonly Link[]): void {
    const oldest = links.at(-1)
    if (!oldest) return
    const held = this.#held.find((one) => one.repository === repository && one.chain.tip === oldest.parent) ?? {
      repository,
      chain: new Chain(oldest.parent),
      deepening: false,
    }
    held.chain.extend(links)
    for (const link of links) this.#announced.delete(link.commit)
    this.#held = [...this.#held.filter((one) => one !== held), held].slice(-MAX_CHAINS)
    this.#bound()
  }

  #bound(): void {
    for (let [stalest] = this.#held; stalest && this.#weight() > MAX_WEIGHT; [stalest] = this.#held) {
      stalest.chain.shorten()
      if (stalest.chain.weight === 0) this.#held.shift()
    }
  }

  #weight(): number {
    return this.#held.reduce((sum, held) => sum + held.chain.weight, 0)
  }
}
