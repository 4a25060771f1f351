import { Failure, attempt } from '@shared/failure'
import { isWithin } from '@shared/paths'
import { Moment } from '../base/async/moment'
import { headRefOf } from '../base/git/checkouts'
import { isBranchName, readRef } from '../base/git/refs'
import type { Repositories, Repository } from '../base/git/repository'
import type { Remotes } from '../base/sync/remotes'
import { trackingRef } from '../base/sync/transfers'
import type { ListedProject, Project } from '../base/workspace/project'
import type { Settings } from '../base/workspace/settings'
import type { Workspace } from '../base/workspace/workspace'

const HEADS = 'refs/heads/'
export const TASK_BRANCHES = `${HEADS}swarmdeck/`

export interface OpenProject extends Project {
  repository: Repository
}

/** A workspace path as its project knows it: '' for the project's folder, or one above. */
export function pathIn(project: Pick<Project, 'path'>, path: string): string {
  return path.slice(project.path.length).replace(/^\//, '')
}

/** Whether a workspace path lies in the project, or the project lies below that path. */
export function touches(project: Pick<Project, 'path'>, path: string): boolean {
  return isWithin(path, project.path) || isWithin(project.path, path)
}

export function branchOf(ref: string): string {
  return ref.startsWith(HEADS) ? ref.slice(HEADS.length) : ref
}

export function isTaskBranch(ref: string): boolean {
  return ref.startsWith(TASK_BRANCHES)
}

export function fullRef(branch: string): string {
  const name = branchOf(branch)
  if (isBranchName(name) && !name.startsWith('refs/')) return HEADS + name
  throw new Failure('bad_ref', `${JSON.stringify(branch)} is not a valid branch name.`)
}

type Resolved = { listed?: ListedProject[]; open: Map<string, OpenProject> }

/** Which repository a path is in, which branch its work lands on, and where that branch is. */
export class Targets {
  readonly #checkedOut = new Map<string, string>()
  readonly #heads = Moment.ofOneEvent<Promise<string | null>>()
  #turn: Resolved | undefined

  constructor(
    private readonly workspace: Workspace,
    private readonly settings: Settings,
    private readonly repositories: Repositories,
    private readonly remotes: Remotes,
  ) {}

  /** Notes the branch that each project has checked out, which is its default target from now on. */
  async start(): Promise<void> {
    try {
      for (const project of this.projects()) await this.refOf(project)
    } catch (error) {
      // The calls that need a broken manifest will say what is wrong with it.
      if (!(error instanceof Failure)) throw error
    }
  }

  /** Every project, usable or not. */
  listed(): ListedProject[] {
    return (this.#thisTurn().listed ??= this.workspace.listedWithRoot())
  }

  projects(): OpenProject[] {
    return this.projectsBelow('')
  }

  /** The usable projects whose folder is `path` or lies below it. */
  projectsBelow(path: string): OpenProject[] {
    return this.listed().flatMap((listed) => {
      if (!isWithin(listed.path, path)) return []
      const project = this.#thisTurn().open.get(listed.name) ?? this.workspace.tryOpen(listed)
      return project instanceof Failure ? [] : [this.#remember(listed.name, project)]
    })
  }

  project(name: string): OpenProject {
    const { workspace } = this
    return this.#thisTurn().open.get(name) ?? this.#remember(name, workspace.open(workspace.find(name, this.listed())))
  }

  /** Nothing for a project that cannot be used now. Whoever needs it gets the reason from `project`. */
  usable(name: string): OpenProject | undefined {
    const project = attempt(() => this.project(name))
    return project instanceof Failure ? undefined : project
  }

  /** The innermost project that holds a workspace path, and the path within it. */
  locate(path: string): { project: OpenProject; path: string } {
    const holders = this.listed().filter((listed) => isWithin(path, listed.path))
    const innermost = holders.toSorted((a, b) => b.path.length - a.path.length)[0]
    const project = this.project((innermost ?? this.workspace.locate(path).project).name)
    return { project, path: pathIn(project, path) }
  }

  /** The full ref to land on. There is none for a project that has only been seen with a detached HEAD. */
  async refOf(project: OpenProject, asked?: string): Promise<string | undefined> {
    const named = asked ?? this.settings.forProject(project.name).target
    if (!this.#checkedOut.has(project.dir)) {
      const ref = await headRefOf(project.repository)
      if (ref) this.#checkedOut.set(project.dir, ref)
    }
    return named === undefined ? this.#checkedOut.get(project.dir) : fullRef(named)
  }

  head(project: OpenProject, ref: string): Promise<string | null> {
    return this.#heads.get(`${ref} ${project.dir}`, () =>
      readRef(project.repository, trackingRef({ remote: this.remotes.remoteOf(project), ref })),
    )
  }

  /** A write starts from the remote's head. Resolves to the remote's name, if the project has one, after a fetch. */
  async catchUp(project: Project): Promise<string | undefined> {
    const remote = this.remotes.remoteOf(project)
    if (remote !== undefined) await this.remotes.fetchForLand(project)
    return remote
  }

  /** Where work on `ref` starts: its head, or for a branch that is still to be made, that of the default target or the checkout. */
  async startOf(project: OpenProject, ref?: string): Promise<string | null> {
    const head = ref && (await this.head(project, ref))
    if (head) return head
    const usual = await this.refOf(project)
    const start = usual && ((await this.head(project, usual)) ?? (await readRef(project.repository, usual)))
    return start || (await project.repository.objects.idOf('HEAD'))
  }

  /** Whether the project's lands go to a branch for each task. */
  usesPullRequests({ name }: Pick<Project, 'name'>): boolean {
    const { remote, pullRequests } = this.settings.forProject(name)
    return pullRequests && remote !== undefined
  }

  /** The head that work on `ref` is to reach in the end. For a task's branch, that is the default target's. */
  realTarget(project: OpenProject, ref?: string): Promise<string | null> {
    return this.startOf(project, ref !== undefined && isTaskBranch(ref) ? undefined : ref)
  }

  #remember(name: string, project: Project): OpenProject {
    const open = { ...project, repository: this.repositories.at(project.dir) }
    this.#thisTurn().open.set(name, open)
    return open
  }

  /** The resolver looks at the disk each time. Within one turn of the event loop, once is enough. */
  #thisTurn(): Resolved {
    if (!this.#turn) setImmediate(() => (this.#turn = undefined))
    return (this.#turn ??= { open: new Map() })
  }
}
