import { Turns } from '../../../base/async/turns'
import type { Change } from '../../../base/git/entries'
import type { Settings } from '../../../base/workspace/settings'
import type { Targets } from '../../../coordination/targets'
import { providedIn } from '../own-work'
import type { Stock } from '../spares/stock'
import type { Heads, Tree } from '../worktree'
import { changesSinceSetUp, outlasts } from './provided'

// A set-up may wait for something that only its agent's worktree has. A rehearsal gets twice the time, and this more.
const GRACE_MS = 2000

/** Picks the set-up's own from the changes in a project. */
type Judge = (project: string, changes: readonly Change[]) => Promise<Change[]>

/**
 * An agent may edit while its worktree is being set up, and no file tells who wrote it. A change counts as the
 * set-up's only if the set-up also makes it in a worktree that no agent has seen.
 */
export class Rehearsals {
  readonly #turns = new Turns()
  /** The last tree of each project that was set up with nobody in it. */
  readonly #known = new Map<string, Tree>()

  constructor(
    settings: Settings,
    private readonly targets: Targets,
    private readonly stock: Stock,
  ) {
    settings.changed.listen(() => this.#known.clear())
  }

  /** For a set-up that took `tookMs` at `heads`. One rehearsal serves until a lock file or the settings change. */
  async judgeAt(heads: Heads, tookMs: number, signal: AbortSignal): Promise<Judge> {
    const trees = await this.#turns.run('', async () => {
      signal.throwIfAborted()
      return (await this.#knownAt(heads)) ?? this.#rehearse(heads, { signal, timeoutMs: 2 * tookMs + GRACE_MS })
    })
    return async (project, changes) => {
      const tree = trees.find((one) => one.project === project)
      if (!tree) return []
      const { objects } = this.targets.project(project).repository
      const [isSame, made] = [providedIn(tree), new Set(tree.provided?.map((change) => change.path))]
      // A file that the set-up makes anew may hold the worktree's port or path, or the time.
      const isMadeAnew = async ({ path }: Change): Promise<boolean> =>
        made.has(path) && !(await objects.entry(heads.get(project) ?? null, path))
      const own: Change[] = []
      for (const change of changes) if (isSame(change) || (await isMadeAnew(change))) own.push(change)
      return own
    }
  }

  async #knownAt(heads: Heads): Promise<Tree[] | undefined> {
    const trees: Tree[] = []
    for (const [project, head] of heads) {
      const tree = this.#known.get(project)
      if (!tree || !outlasts(tree, await changesSinceSetUp(this.targets.project(project), tree.providedAt, head)))
        return undefined
      trees.push(tree)
    }
    return trees
  }

  async #rehearse(heads: Heads, limits: { signal: AbortSignal; timeoutMs: number }): Promise<Tree[]> {
    const spare = await this.stock.make(heads, limits)
    this.stock.discard(spare)
    if (spare.setup === 'done') for (const tree of spare.trees) this.#known.set(tree.project, tree)
    return spare.trees
  }
}
