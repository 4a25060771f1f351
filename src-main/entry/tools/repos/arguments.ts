import { z } from 'zod'
import { type Filter, tagsOf } from '../../../projects/repos/selection'

export const DEFAULT_TIMEOUT_S = 1800
// A timer cannot be set much further ahead than this.
const MAX_TIMEOUT_S = 2_000_000
const MAX_PROJECTS = 10_000

/** Text that can be an argument of a program. */
export const argument = z.string().refine((text) => !text.includes('\0'), 'expected no NUL character')

export const project = z.string().describe('A project\'s name, or "." for the workspace root. Never a path.')

export const byTag = {
  tag: z.string().optional().describe('Only projects with any of these comma-separated tags.'),
  projects: z.array(z.string()).min(1).max(MAX_PROJECTS).optional().describe('Only these projects, by name.'),
}

export const byProjectOrTag = { project: project.optional(), ...byTag }

export const timeout = {
  timeout_s: z
    .number()
    .positive()
    .max(MAX_TIMEOUT_S)
    .optional()
    .describe(`Cancel the call after this many seconds (default ${DEFAULT_TIMEOUT_S}).`),
}

export const command = z
  .array(argument)
  .min(1)
  .refine(([program]) => program !== '', 'expected a program as the first item')
  .describe(
    'The program and its arguments, such as ["npm", "test"]. There is no shell; for one, use ["sh", "-c", "..."].',
  )

/** A filter in a few words, for the operator's list of calls. */
export function where(filter: Filter): string {
  const tags = tagsOf(filter)
  return filter.project ?? filter.projects?.join(', ') ?? (tags.length > 0 ? `tag ${tags.join(', ')}` : 'all projects')
}
