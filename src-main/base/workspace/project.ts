import type { Environment } from '../process/spawn'

/** The name of the project that is the workspace root. */
export const ROOT = '.'

/** A repository of the workspace whose location has been checked. */
export interface Project {
  name: string
  /** Relative to the root, with `/`; '' for the root. */
  path: string
  /** The real location, with no link in it. */
  dir: string
}

/** A project as the workspace lists it, whether or not it can be used. */
export interface ListedProject {
  name: string
  path: string
  repo?: string
  tags: string[]
  provides: string[]
  dependsOn: string[]
}

/** A project's folder in an agent's worktree, and what programs that run there are told. */
export interface WorktreePlace {
  dir: string
  env: Environment
}
