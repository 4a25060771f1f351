import { type ErrorInfo, Failure } from '@shared/failure'
import { clip } from './commits'
import type { Place } from './files'

// A page leaves this little room beside its items.
const MAX_ERRORS_SHOWN = 6
const MAX_MESSAGE_LENGTH = 300
const DAMAGE = new Set(['git_failed', 'object_missing', 'folder_missing'])

/** The places that a path covers. Among several projects, a broken one is named and the others are still read. */
export class Survey {
  readonly places: Place[]
  /** By project. */
  readonly failures: Map<string, Failure>

  constructor(places: Place[], failures = new Map<string, Failure>()) {
    this.places = places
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
