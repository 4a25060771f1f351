import { hash } from 'node:crypto'
import { Failure } from '@shared/failure'
import { LRUCache } from 'lru-cache'
import { Turns } from '../../../base/async/turns'
import { Upkeep } from '../../../base/async/upkeep'
import { runGit } from '../../../base/git/run'
import type { Foundation } from '../../../coordination/foundation'
import type { Targets } from '../../../coordination/targets'
import { sourcesIn, stampOf } from '../copies/sources'
import type { Heads } from '../worktree'
import { canReach, isDirty, isUntouched, moveSpare } from './move'
import type { Spare, Stock } from './stock'

// A look starts no git unless a target has moved.
const LOOK_MS = 1000
// No task gets copies that are this old: they are looked at again when it takes a spare.
const STAMP_MS = 20_000
// A set-up that fails is not run over and over.
const RETRY_MS = 10 * 60_000
// Git reads a file again at every look until the index is written in a later second than that file.
const SETTLE_MS = 1100
const MAX_KINDS = 1000

interface Order {
  projects: string[]
  count: number
}

/** Spares of the same projects are of one kind. */
function kindOf(projects: Iterable<string>): string {
  return JSON.stringify([...projects].toSorted())
}

function kindOfSpare({ trees }: Spare): string {
  return kindOf(trees.map(({ project }) => project))
}

/** Keeps worktrees made and set up at their targets' heads, so that a task starts at once. */
export class Spares {
  readonly #upkeep: Upkeep
  /** By folder. */
  readonly #turns = new Turns()
  /** By folder: when it was made, until its index has been refreshed. */
  readonly #unsettled = new Map<string, number>()
  /** By kind. */
  readonly #stamps = new LRUCache<string, string>({ max: MAX_KINDS, ttl: STAMP_MS })
  /** By kind: the last spare that could not be set up, or just its stamp if it could not even be made. */
  readonly #failures = new LRUCache<string, Partial<Spare>>({ max: MAX_KINDS, ttl: RETRY_MS })
  /** Aborted when the spare that is being set up can no longer be of use. */
  #making = new AbortController()

  constructor(
    private readonly parts: Foundation<'settings' | 'log'>,
    private readonly targets: Targets,
    private readonly stock: Stock,
  ) {
    this.#upkeep = new Upkeep(parts.log, 'Spare worktrees could not be kept.', () => this.#look())
    parts.settings.changed.listen(() => {
      this.#making.abort()
      this.#stamps.clear()
      this.#failures.clear()
    })
  }

  open(): void {
    void this.#upkeep.every(LOOK_MS).run()
  }

  close(): Promise<void> {
    this.#making.abort()
    return this.#upkeep.close()
  }

  /** Hands `use` a spare of just these projects at these commits. Once `use` has returned, it is no spare any more. */
  async take<T>(heads: Heads, use: (spare: Spare) => T): Promise<T | undefined> {
    const kind = kindOf(heads.keys())
    if (this.#ofKind(kind).length === 0) return undefined
    const stamp = await this.#stampOf([...heads.keys()])
    for (const { folder } of this.#ofKind(kind)) {
      const taken = await this.#turns.run(folder, async () => {
        const spare = await this.#movedTo(folder, stamp, heads)
        if (!spare) return undefined
        // Nobody has had time to touch a spare that is not settled, and git would read all of its files.
        if (!this.#unsettled.has(folder) && (await isDirty(spare))) {
          this.#discard(folder)
          return undefined
        }
        const result = use(spare)
        this.#unsettled.delete(folder)
        this.stock.forget(spare)
        return { result }
      })
      if (taken) return taken.result
    }
    return undefined
  }

  /** How many spares of which projects the settings ask for, by kind. */
  #orders(): Map<string, Order> {
    const { worktree, projects } = this.parts.settings.current()
    const own = Object.entries(projects).map(([name, one]) => ({ projects: [name], count: one.worktree?.spare }))
    const whole = worktree?.spare ? this.targets.projects().map(({ name }) => name) : []
    const orders = new Map<string, Order>()
    for (const { projects: names, count } of [{ projects: whole, count: worktree?.spare }, ...own])
      if (count !== undefined && names.length > 0 && names.every((name) => this.targets.usable(name)))
        orders.set(kindOf(names), { projects: names, count })
    return orders
  }

  async #look(): Promise<void> {
    let orders: Map<string, Order>
    try {
      orders = this.#orders()
    } catch (error) {
      // The calls that need a broken manifest will say what is wrong with it.
      if (error instanceof Failure) return
      throw error
    }
    for (const spare of this.stock.all())
      if (!orders.has(kindOfSpare(spare))) await this.#turns.run(spare.folder, () => this.#discard(spare.folder))
    for (const [kind, order] of orders) if (!this.#upkeep.closed) await this.#fill(kind, order)
  }

  /** Moves the spares that are still good, removes the others, and makes one more if one is missing. */
  async #fill(kind: string, { projects, count }: Order): Promise<void> {
    const heads = new Map<string, string>()
    for (const project of projects.map((name) => this.targets.project(name))) {
      const head = await this.targets.startOf(project)
      if (head === null) return
      heads.set(project.name, head)
    }
    const stamp = this.#stamps.get(kind) ?? (await this.#stampOf(projects))
    let good = 0
    for (const { folder } of this.#ofKind(kind)) {
      await this.#turns.run(folder, async () => {
        const spare = good < count ? await this.#movedTo(folder, stamp, heads) : undefined
        if (!spare) return this.#discard(folder)
        good++
        await this.#settle(spare)
      })
    }
    if (good < count && !(await this.#wouldFailAgain(kind, stamp, heads))) await this.#make(kind, heads, projects)
  }

  async #make(kind: string, heads: Heads, projects: readonly string[]): Promise<void> {
    const { signal } = (this.#making = new AbortController())
    const stamp = await this.#stampOf(projects)
    if (this.#upkeep.closed) return
    const spare = await this.stock.make(heads, { signal }).catch((error: unknown) => {
      if (signal.aborted) return undefined
      this.#failures.set(kind, { stamp })
      throw error
    })
    if (spare?.setup === 'failed') {
      this.#failures.set(kind, { ...spare, stamp })
      this.stock.discard(spare)
    } else if (spare) this.#unsettled.set(this.stock.shelve({ ...spare, stamp }).folder, Date.now())
  }

  /** Other copies or another lock file are worth a new try at once. */
  async #wouldFailAgain(kind: string, stamp: string, heads: Heads): Promise<boolean> {
    const failed = this.#failures.get(kind)
    return failed?.stamp === stamp && (await canReach(this.targets, this.parts.settings, failed.trees ?? [], heads))
  }

  /** Call in the spare's turn. Nothing if the spare has gone, or is of no use at `heads`. */
  async #movedTo(folder: string, stamp: string, heads: Heads): Promise<Spare | undefined> {
    const spare = this.stock.get(folder)
    if (
      spare?.stamp !== stamp ||
      !(await isUntouched(spare)) ||
      !(await canReach(this.targets, this.parts.settings, spare.trees, heads))
    )
      return undefined
    const moved = await moveSpare(this.stock, spare, heads).catch((error: unknown) => {
      this.parts.log.error(`The spare worktree ${folder} could not be moved.`, error)
      return undefined
    })
    if (!moved) this.#discard(folder)
    return moved
  }

  async #settle({ folder, trees }: Spare): Promise<void> {
    if (Date.now() - (this.#unsettled.get(folder) ?? Infinity) < SETTLE_MS) return
    this.#unsettled.delete(folder)
    for (const { dir } of trees)
      await runGit(dir, ['update-index', '-q', '--refresh', '--force-write-index'], { expect: [1, 128] })
  }

  /** Changes when a worktree that is made now would get another set-up or other copies. */
  async #stampOf(projects: readonly string[]): Promise<string> {
    const facts = []
    for (const name of projects.toSorted()) {
      const { dir, path } = this.targets.project(name)
      const { setup, copy } = this.parts.settings.forProject(name).worktree
      facts.push([dir, path, setup, stampOf(dir, await sourcesIn(dir, copy))])
    }
    const stamp = hash('sha256', JSON.stringify(facts))
    this.#stamps.set(kindOf(projects), stamp)
    return stamp
  }

  #ofKind(kind: string): Spare[] {
    return this.stock.all().filter((spare) => kindOfSpare(spare) === kind)
  }

  /** Call in the spare's turn. */
  #discard(folder: string): void {
    const spare = this.stock.get(folder)
    this.#unsettled.delete(folder)
    if (spare) this.stock.discard(spare)
  }
}
