import { z } from 'zod'
import { diffCheckout } from '../../../base/git/diff-checkout'
import { localBranches } from '../../../base/git/refs'
import type { Status } from '../../../base/git/status'
import { fromStatuses } from '../../../projects/repos/statuses'
import type { Visit } from '../../../projects/repos/visit'
import type { Tool } from '../tool'
import { byProjectOrTag, byTag, timeout, where } from './arguments'
import { type ReposServices, reposTool } from './repos-tool'

const MAX_LISTED = 1000

function changes({ branch, ahead, behind, files }: Status): object {
  const cut = files.length > MAX_LISTED && { truncated: true, changes: files.length }
  return { branch, dirty: files.length > 0, ahead, behind, files: files.slice(0, MAX_LISTED), ...cut }
}

async function branches(status: Status, { dir, call }: Visit): Promise<object> {
  const { files: _, ...position } = status
  const names = await localBranches(dir, call.signal)
  return { ...position, branches: names.slice(0, MAX_LISTED), ...(names.length > MAX_LISTED && { truncated: true }) }
}

export function gitReadTools(services: ReposServices): Tool[] {
  const { fanOut } = services
  return [
    reposTool(services, {
      name: 'meta_git_status',
      description:
        "Each project's branch (null if detached), changed files, and commits ahead of and behind its upstream as of the last fetch. Paths are relative to the project.",
      effect: 'reads',
      input: z.strictObject({ ...byProjectOrTag, ...timeout }),
      summarize: where,
      run: (args, scopeOf) => fromStatuses(fanOut, scopeOf(args), changes),
    }),
    reposTool(services, {
      name: 'meta_git_diff',
      description: "Each project's unstaged changes to tracked files, or its staged ones, as a unified diff.",
      effect: 'reads',
      input: z.strictObject({
        ...byProjectOrTag,
        staged: z.boolean().optional().describe('Show what is staged instead.'),
        ...timeout,
      }),
      summarize: (args) => `${where(args)}${args.staged ? ', staged' : ''}`,
      run(args, scopeOf, { signal }) {
        const options = { staged: args.staged ?? false, signal }
        return fanOut.read(scopeOf(args), async ({ dir }) => ({ fields: await diffCheckout(dir, options) }))
      },
    }),
    reposTool(services, {
      name: 'meta_git_branch',
      description: "Each project's present branch with its commit and upstream, and its local branches.",
      effect: 'reads',
      input: z.strictObject({ ...byTag, ...timeout }),
      summarize: where,
      run: (args, scopeOf) => fromStatuses(fanOut, scopeOf(args), branches),
    }),
  ]
}
