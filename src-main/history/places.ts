import { codeOf } from '@shared/failure'
import { baseIn, type Session } from '../coordination/sessions/session'
import type { OpenProject, Targets } from '../coordination/targets'
import { resolveCommit } from '../git/refs'
import type { Place } from './files'

/** Chooses the commit at which a project is read. */
export type CommitOf = (project: OpenProject) => Promise<string | null>

export function atRevision(revision: string): CommitOf {
  return (project) => resolveCommit(project.repository, revision)
}

/** Finds workspace paths in the projects that hold them. */
export class Places {
  readonly #targets: Targets

  constructor(targets: Targets) {
    this.#targets = targets
  }

  /** The head of the session's target, or of the default one. */
  atHead(session?: Session): CommitOf {
    return async (project) => this.#targets.startOf(project, await this.#targets.refOf(project, session?.targetRef))
  }

  /** The session's base, or with no session the target's head. */
  atBase(session: Session | undefined): CommitOf {
    return async (project) => {
      const base = session && baseIn(session, project.name)
      return base ? base.commit : this.atHead(session)(project)
    }
  }

  async project(name: string, commitOf: CommitOf): Promise<Place> {
    return placeAt({ project: this.#targets.project(name), path: '' }, commitOf)
  }

  /** In the innermost project that holds the path. */
  async one(path: string, commitOf: CommitOf): Promise<Place> {
    return placeAt(this.#targets.locate(path), commitOf)
  }

  /**
   * A folder may hold whole projects, and the empty path holds all. A revision need exist in only one of several
   * projects: the others are left out.
   */
  async all(path: string, commitOf: CommitOf): Promise<Place[]> {
    const inside = this.#targets.projectsBelow(path).filter((project) => project.path !== path)
    if (inside.length === 0) return [await this.one(path, commitOf)]
    const whole = inside.map((project) => placeAt({ project, path: '' }, commitOf))
    const outcomes = await Promise.allSettled([this.one(path, commitOf), ...whole])
    const places = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []))
    for (const outcome of outcomes) {
      if (outcome.status === 'fulfilled' || codeOf(outcome.reason) === 'unknown_project') continue
      if (places.length === 0 || codeOf(outcome.reason) !== 'unknown_revision') throw outcome.reason
    }
    return places
  }
}

async function placeAt({ project, path }: { project: OpenProject; path: string }, commitOf: CommitOf): Promise<Place> {
  return { project, repository: project.repository, path, commit: await commitOf(project) }
}
