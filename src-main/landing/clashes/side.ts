import type { FileEdit } from '../../projects/worktrees/edits/dry-run'

/** Changes to one project: those of a session, or all that has landed since a base. Its paths are the project's own. */
export interface Side {
  files: readonly string[]
  /** Nothing if the contents cannot be had. */
  editOf(file: string): Promise<FileEdit | undefined>
}
