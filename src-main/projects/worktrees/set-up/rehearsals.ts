import { Turns } from '../../../base/async/turns'
import type { Change } from '../../../base/git/entries'
import type { Settings } from '../../../base/workspace/settings'
import type { Targets } from '../../../coordination/targets'
import { providedIn } from '../own-work'
import type { Stock } from '../spares/stock'
import type { Heads, Site, Tree } from '../worktree'
import { areAlike } from './likeness'
import { driftSince, outlasts } from './provided'

// A set-up may wait for something that only its agent's worktree has. A rehearsal gets twice the time, and this more.
const GRACE_MS = 2000

/** Picks the set-up's own from the changes in a project. */
type Judge = (project: string, changes: readonly Change[]) => Promise<Change[]>

/** A project's tree, and the worktree in which it was set up with nobody there. */
interface Rehearsed {
  site: Site
  tree: Tree
}

/**
 * An agent may edit while its worktree is being set up, and no file tells who wrote it. A change counts as the
 * set-up's only if the set-up also makes it in a worktree that no agent has seen.
 */
export class Rehearsals {
  readonly #turns = new Turns()
  /** The last of each project. */
  readonly #known = new Map<string, Rehearsed>()

  constructor(
    private readonly settings: Settings,
    private readonly targets: Targets,
    private readonly stock: Stock,
  ) {
    settings.changed.listen(() => this.#known.clear())
  }

  /** For a set-up that took `tookMs` in `site`, at `heads`. One rehearsal serves until a lock file or the settings change. */
  async judgeAt(site: Site, heads: Heads, tookMs: number, signal: AbortSignal): Promise<Judge> {
    const all = await this.#turns.run('', async () => {
      signal.throwIfAborted()
      return (await this.#knownAt(heads)) ?? this.#rehearse(heads, { signal, timeoutMs: 2 * tookMs + GRACE_MS })
    })
    return async (project, changes) => {
      const known = all.find(({ tree }) => tree.project === project)
      if (!known) return []
      const { repository } = this.targets.project(project)
      const [isSame, made] = [providedIn(known.tree), new Map(known.tree.provided?.map((one) => [one.path, one]))]
      const isAlike = async (change: Change): Promise<boolean> => {
        const model = made.get(change.path)
        if (!model) return false
        const isNew = !(await repository.objects.entry(heads.get(project) ?? null, change.path))
        return areAlike(repository, { site, change }, { site: known.site, change: model }, isNew)
      }
      const own: Change[] = []
      for (const change of changes) if (isSame(change) || (await isAlike(change))) own.push(change)
      return own
    }
  }

  async #knownAt(heads: Heads): Promise<Rehearsed[] | undefined> {
    const all: Rehearsed[] = []
    for (const [project, head] of heads) {
      const known = this.#known.get(project)
      if (!known) return undefined
      const { setup } = this.settings.forProject(project).worktree
      const drift = await driftSince(this.targets.project(project), setup, known.tree.providedAt, head)
      if (!outlasts(known.tree, drift)) return undefined
      all.push(known)
    }
    return all
  }

  async #rehearse(heads: Heads, limits: { signal: AbortSignal; timeoutMs: number }): Promise<Rehearsed[]> {
    const site = await this.stock.make(heads, limits)
    this.stock.discard(site)
    const all = site.trees.map((tree) => ({ site, tree }))
    if (site.setup === 'done') for (const one of all) this.#known.set(one.tree.project, one)
    return all
  }
}
