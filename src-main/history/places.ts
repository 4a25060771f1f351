import { codeOf } from '@shared/failure'
import { isWithin } from '@shared/paths'
import type { Repositories, Repository } from '../git/repository'
import type { Project } from '../workspace/project'
import type { Workspace } from '../workspace/workspace'
import type { Place } from './files'

/** Chooses the commit at which a project is read. */
export type CommitOf = (project: Project, repository: Repository) => Promise<string | null>

/** Finds workspace paths in the projects that hold them. */
export class Places {
  readonly #workspace: Workspace
  readonly #repositories: Repositories

  constructor(workspace: Workspace, repositories: Repositories) {
    this.#workspace = workspace
    this.#repositories = repositories
  }

  /** In the innermost project that holds the path. */
  async one(path: string, commitOf: CommitOf): Promise<Place> {
    return this.#at(this.#workspace.locate(path), commitOf)
  }

  /**
   * A folder may hold whole projects, and the empty path holds all. A revision need exist in only one of several
   * projects: the others are left out.
   */
  async all(path: string, commitOf: CommitOf): Promise<Place[]> {
    const listed = this.#workspace.listedWithRoot()
    const inside = listed.filter((project) => project.path !== path && isWithin(project.path, path))
    if (inside.length === 0) return [await this.one(path, commitOf)]
    const held = listed.some((project) => isWithin(path, project.path)) ? [this.#workspace.locate(path)] : []
    const whole = this.#workspace.repositories().filter(({ name }) => inside.some((project) => project.name === name))
    const located = [...held, ...whole.map((project) => ({ project, path: '' }))]
    const outcomes = await Promise.allSettled(located.map((one) => this.#at(one, commitOf)))
    const places = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []))
    for (const outcome of outcomes) {
      if (outcome.status === 'fulfilled') continue
      if (places.length === 0 || codeOf(outcome.reason) !== 'unknown_revision') throw outcome.reason
    }
    return places
  }

  async #at({ project, path }: { project: Project; path: string }, commitOf: CommitOf): Promise<Place> {
    const repository = this.#repositories.at(project.dir)
    return { project, repository, path, commit: await commitOf(project, repository) }
  }
}
