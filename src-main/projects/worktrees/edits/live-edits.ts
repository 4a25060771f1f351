import { BY_HOST } from '@shared/events'
import { Failure } from '@shared/failure'
import { isWithin } from '@shared/paths'
import type { Coordination } from '../../../coordination/coordination'
import type { Foundation } from '../../../coordination/foundation'
import type { Session } from '../../../coordination/sessions/session'
import { type OpenProject, pathIn } from '../../../coordination/targets'
import { isOnDisk } from '../worktree'
import type { Worktrees } from '../worktrees'
import { CheckoutEdits } from './checkout-edits'
import { ConflictNews } from './conflict-news'
import { Resumption } from './resumption'
import { WorktreeEdits } from './worktree-edits'

interface LiveEditsParts extends Foundation<'events' | 'locks' | 'log' | 'watcher'> {
  root: string
  /** Whether an interrupted land may have left a project's files half written. */
  isUnsettled(project: string): boolean
}

/** Where a session's edits to one project lie on disk, and the commit that they were made to. */
interface EditPlace {
  dir: string
  base: string | null
}

/** Turns edits on disk into sessions' paths: those in worktrees, and those in the projects' own checkouts. */
export class LiveEdits {
  readonly #news: ConflictNews
  readonly #resumption: Resumption
  readonly #bySession = new Map<string, WorktreeEdits>()
  readonly #byDir = new Map<string, CheckoutEdits>()
  #unwatch: (() => void) | undefined

  constructor(
    private readonly parts: LiveEditsParts,
    private readonly coordination: Coordination,
    private readonly worktrees: Worktrees,
  ) {
    this.#news = new ConflictNews(coordination, parts.events)
    const found = [...coordination.sessions.live()].flatMap((session) => this.#follow(session) ?? [])
    this.#resumption = new Resumption(parts.log, found, () => coordination.sessions.live())
    coordination.sessions.changed.listen((session) => void this.#follow(session)?.watch())
    coordination.branchLogs.announced.listen(({ repository, commits }) =>
      this.#byDir.get(repository.dir)?.expect(commits),
    )
    parts.locks.released.listen((dir) => this.#byDir.get(dir)?.hear([]))
  }

  /** Begins to watch the projects' own checkouts, and the worktrees that the last host left. */
  start(): void {
    this.#resumption.start()
    this.#unwatch = this.parts.watcher.watch(this.parts.root, (paths) => this.#hear(paths))
  }

  of(session: Session): WorktreeEdits | undefined {
    return this.#bySession.get(session.id)
  }

  /** Scans a session's worktree now, if it has one. */
  async refresh(session: Session): Promise<void> {
    const edits = this.of(session)
    if (edits) await this.worktrees.inTurn(edits.worktree, () => edits.scan())
  }

  /**
   * Brings every session up to date on these files of these projects, whatever the watcher has or has not told.
   * `how` is the way of `WorktreeEdits` to do that.
   */
  async catchUp(
    files: readonly string[],
    projects: readonly OpenProject[],
    how: 'catchUp' | 'glance' = 'catchUp',
  ): Promise<void> {
    const checkouts = [...this.#byProject(files, projects)]
    await Promise.all([
      ...checkouts.map(([project, inner]) => this.#checkout(project).catchUp(inner)),
      ...[...this.#bySession.values()].map((edits) => edits[how](files)),
    ])
  }

  async placeOf(session: Session, project: OpenProject): Promise<EditPlace | undefined> {
    if (this.#byDir.get(project.dir)?.id === session.id)
      return { dir: project.dir, base: await project.repository.objects.idOf('HEAD') }
    const edits = this.of(session)?.in(project.name)
    // A worktree that git cannot read leaves its overlaps as they are, and fails nobody's call.
    const base = edits && isOnDisk(edits.tree) ? await edits.fork().catch(() => undefined) : undefined
    return edits && base !== undefined ? { dir: edits.tree.dir, base } : undefined
  }

  async close(): Promise<void> {
    this.#unwatch?.()
    const all = [this.#resumption, ...this.#bySession.values(), ...this.#byDir.values()]
    await Promise.all(all.map((one) => one.close()))
  }

  /** The event keeps the window's diff of a session live. */
  async #looked(session: Session, isNews = true): Promise<void> {
    if (isNews && session.edited.length > 0)
      this.parts.events.append(BY_HOST, 'edits.changed', { session: session.id, agent: session.agent })
    await this.#news.check(session)
  }

  /** Answers with the edits of a worktree that is new to the session, which nothing watches yet. */
  #follow(session: Session): WorktreeEdits | undefined {
    const [known, worktree] = [this.of(session), session.ended ? undefined : this.worktrees.of(session)]
    if (session.ended) this.#news.forget(session)
    if (known?.worktree.path === worktree?.path) return undefined
    void known?.close()
    const { watcher, log } = this.parts
    const looked = (one: Session, isNews: boolean): Promise<void> => this.#looked(one, isNews)
    const parts = { watcher, log, looked, coordination: this.coordination, worktrees: this.worktrees }
    if (worktree) this.#bySession.set(session.id, new WorktreeEdits(parts, session, worktree))
    else this.#bySession.delete(session.id)
    return this.of(session)
  }

  #hear(paths: readonly string[]): void {
    let projects: OpenProject[]
    try {
      projects = this.coordination.targets.projects()
    } catch (error) {
      // The calls that need a broken manifest will say what is wrong with it.
      if (error instanceof Failure) return
      return this.parts.log.error('The projects could not be listed.', error)
    }
    const dirs = new Set(projects.map(({ dir }) => dir))
    for (const [dir, gone] of this.#byDir) if (!dirs.has(dir) && this.#byDir.delete(dir)) void gone.drop()
    const heard = this.#byProject(paths, projects)
    for (const project of projects) {
      const isAnything = !this.#byDir.has(project.dir) || paths.some((path) => isWithin(project.path, path))
      const inner = isAnything ? [''] : heard.get(project)
      if (inner) this.#checkout(project).hear(inner)
    }
  }

  /** Workspace paths by the innermost project that holds each. */
  #byProject(paths: readonly string[], projects: readonly OpenProject[]): Map<OpenProject, string[]> {
    const innermostFirst = projects.toSorted((a, b) => b.path.length - a.path.length)
    const groups = new Map<OpenProject, string[]>()
    for (const path of paths) {
      const project = innermostFirst.find((one) => isWithin(path, one.path))
      if (!project) continue
      if (!groups.has(project)) groups.set(project, [])
      groups.get(project)?.push(pathIn(project, path))
    }
    return groups
  }

  #checkout(project: OpenProject): CheckoutEdits {
    let edits = this.#byDir.get(project.dir)
    if (!edits) {
      const looked = (one: Session): Promise<void> => this.#looked(one)
      edits = new CheckoutEdits({ ...this.parts, coordination: this.coordination, looked }, project)
      this.#byDir.set(project.dir, edits)
    }
    return edits
  }
}
