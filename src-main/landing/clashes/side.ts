import type { FileEdit } from '../../projects/worktrees/edits/dry-run'
import { codeGrammarOf } from './name-book'
import { numberOf } from './numbered-files'

/** Changes to one project: those of a session, or all that has landed since a base. Its paths are the project's own. */
export interface Side {
  files: readonly string[]
  /** Nothing if the contents cannot be had. */
  editOf(file: string): Promise<FileEdit | undefined>
}

export const nameOf = (file: string): string => file.slice(file.lastIndexOf('/') + 1)
export const isCode = (file: string): boolean => codeGrammarOf(file) !== undefined
export const mayClash = (file: string): boolean => isCode(file) || numberOf(nameOf(file)) !== undefined
