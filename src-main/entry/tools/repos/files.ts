import { z } from 'zod'
import { readFileTree } from '../../../projects/repos/file-tree'
import { MAX_MATCHES, searchCheckout } from '../../../projects/repos/search'
import type { Tool } from '../tool'
import { argument, byProjectOrTag, byTag, timeout, where } from './arguments'
import { type ReposServices, reposTool } from './repos-tool'

const DEFAULT_DEPTH = 3
const MAX_PATTERN_LENGTH = 2000

export function fileTools(services: ReposServices): Tool[] {
  const { fanOut } = services
  return [
    reposTool(services, {
      name: 'meta_search_code',
      description: `Search the files on disk in each project, ignored and binary ones aside. At most ${MAX_MATCHES} matches a project. Paths are relative to the project.`,
      effect: 'reads',
      input: z.strictObject({
        pattern: argument.min(1).max(MAX_PATTERN_LENGTH).describe('A regular expression, as for grep -P.'),
        file_pattern: argument
          .max(MAX_PATTERN_LENGTH)
          .optional()
          .describe('Only files that match this glob, such as "*.ts" or "src/**/*.rs".'),
        ...byTag,
        ...timeout,
      }),
      summarize: (args) => `${args.pattern} in ${where(args)}`,
      run(args, scopeOf, { signal }) {
        const search = { pattern: args.pattern, filePattern: args.file_pattern, signal }
        return fanOut.read(scopeOf(args), async ({ dir }) => ({ fields: await searchCheckout(dir, search) }))
      },
    }),
    reposTool(services, {
      name: 'meta_get_file_tree',
      description:
        'List each project\'s files and folders, ignored ones aside. A folder\'s path ends in "/". Links are listed and never followed.',
      effect: 'reads',
      input: z.strictObject({
        ...byProjectOrTag,
        depth: z.number().int().min(0).optional().describe(`How many levels to list (default ${DEFAULT_DEPTH}).`),
        ...timeout,
      }),
      summarize: where,
      run(args, scopeOf, { signal }) {
        const depth = args.depth ?? DEFAULT_DEPTH
        return fanOut.read(scopeOf(args), async ({ dir }) => ({ fields: await readFileTree(dir, depth, signal) }))
      },
    }),
  ]
}
