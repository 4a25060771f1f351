import { type ErrorInfo, Failure } from '@shared/failure'
import { isWithin } from '@shared/paths'
import { baseIn, type Session } from '../../coordination/sessions/session'
import { branchOf, type OpenProject, pathIn, type Targets } from '../../coordination/targets'
import { localBranches, readRef, resolveCommit } from '../../base/git/refs'
import { readStateFile } from '../../base/git/files'
import { NOT_CLONED } from '../../base/workspace/workspace'
import type { Place } from './files'
import { clip } from './commits'

/** Chooses the commit at which a project is read. */
export type CommitOf = (project: OpenProject) => Promise<string | null>

export function atRevision(revision: string): CommitOf {
  return (project) => resolveCommit(project.repository, revision)
}

/** Finds workspace paths in the projects that hold them. */
export class Places {
  constructor(private readonly targets: Targets) {}

  /** The head of the session's target, or of the default one. */
  atHead(session?: Session): CommitOf {
    return async (project) => {
      const ref = await this.targets.refOf(project, session?.targetRef)
      const head = ref && (await this.targets.head(project, ref))
      if (head) return head
      await this.#requireDefaultTarget(project)
      return this.targets.startOf(project, ref)
    }
  }

  /** The session's base, or with no session the target's head. */
  atBase(session: Session | undefined): CommitOf {
    return async (project) => {
      const base = session && baseIn(session, project.name)
      if (base?.commit) return base.commit
      // Also for an empty base, which must not hide a target that is missing.
      const head = await this.atHead(session)(project)
      return base ? null : head
    }
  }

  async project(name: string, commitOf: CommitOf): Promise<Place> {
    return placeAt({ project: this.targets.project(name), path: '' }, commitOf)
  }

  /** In the innermost project that holds the path. */
  async one(path: string, commitOf: CommitOf): Promise<Place> {
    return placeAt(this.targets.locate(path), commitOf)
  }

  /**
   * A folder may hold whole projects, and the empty path holds all. A revision need exist in only one of several
   * projects: the others are left out. Throws if no project can be read.
   */
  async all(path: string, commitOf: CommitOf): Promise<Survey> {
    const all = this.targets.listed()
    const inside = all.filter((project) => isWithin(project.path, path) && project.path !== path)
    if (inside.length === 0) return new Survey([await this.one(path, commitOf)])
    const holders = all.filter((project) => isWithin(path, project.path))
    const innermost = holders.toSorted((a, b) => b.path.length - a.path.length).slice(0, 1)
    const found = await Promise.all(
      [...innermost, ...inside].map(async (listed): Promise<Place | [string, Failure]> => {
        try {
          return await placeAt({ project: this.targets.project(listed.name), path: pathIn(listed, path) }, commitOf)
        } catch (error) {
          if (error instanceof Failure) return [listed.name, error]
          throw error
        }
      }),
    )
    const places = found.filter((one): one is Place => !Array.isArray(one))
    const failures = found.filter((one) => Array.isArray(one))
    const broken = failures.filter(([, { code }]) => code !== 'unknown_revision')
    if (places.length > 0) return new Survey(places, new Map(broken))
    throw (failures.find(([, { code }]) => code !== NOT_CLONED) ?? failures[0])?.[1]
  }

  /** Only a repository with no commit yet may lack its target. Any other must not pass for empty. */
  async #requireDefaultTarget(project: OpenProject): Promise<void> {
    const { repository } = project
    const ref = await this.targets.refOf(project)
    if (!ref || (await this.targets.head(project, ref)) || (await readRef(repository, ref))) return
    const isDamaged = readStateFile(repository.commonDir, ref) !== undefined
    if (!isDamaged && (await localBranches(project.dir)).length === 0) return
    const message = `The target branch "${branchOf(ref)}" of "${project.name}" ${isDamaged ? 'is damaged' : 'does not exist'}.`
    throw new Failure('missing_target', message, {
      hint: 'The operator restores the branch, or sets another "target".',
    })
  }
}

async function placeAt({ project, path }: { project: OpenProject; path: string }, commitOf: CommitOf): Promise<Place> {
  return { project, repository: project.repository, path, commit: await commitOf(project) }
}

// A page leaves this little room beside its items.
const MAX_ERRORS_SHOWN = 6
const MAX_MESSAGE_LENGTH = 300
const DAMAGE = new Set(['git_failed', 'object_missing', 'folder_missing'])

/** The places that a path covers. Among several projects, a broken one is named and the others are still read. */
export class Survey {
  /** By project. */
  readonly failures: Map<string, Failure>

  constructor(
    readonly places: Place[],
    failures = new Map<string, Failure>(),
  ) {
    this.failures = failures
  }

  /** Nothing if the place's repository turns out to be damaged. Throws if no other is left to read. */
  async read<T>({ project }: Place, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (error) {
      if (!(error instanceof Failure && DAMAGE.has(error.code))) throw error
      this.failures.set(project.name, error)
      if (this.places.every((place) => this.failures.has(place.project.name))) throw error
      return undefined
    }
  }

  /** What a result says of the projects that it leaves out. */
  leftOut(): { unread_projects?: string[]; errors?: (ErrorInfo & { project: string })[] } {
    if (this.failures.size === 0) return {}
    const errors = [...this.failures]
      .slice(0, MAX_ERRORS_SHOWN)
      .map(([project, { code, message }]) => ({ project, code, message: clip(message, MAX_MESSAGE_LENGTH) }))
    return { unread_projects: [...this.failures.keys()], errors }
  }
}
