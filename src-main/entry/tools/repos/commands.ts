import { commandLine } from '@shared/command-line'
import { z } from 'zod'
import { runCommand } from '../../../projects/repos/visit'
import type { Tool } from '../tool'
import { byProjectOrTag, byTag, command, timeout, where } from './arguments'
import { perProject, type ReposServices, reposTool } from './repos-tool'

export function commandTools(services: ReposServices): Tool[] {
  const { fanOut, atomicBatches } = services
  return [
    reposTool(services, {
      name: 'meta_exec',
      description:
        'Run a command in each selected project, side by side, or in your worktree of it. With no filter: every project, and the root if it is a repository.',
      effect: 'destroys',
      input: z.strictObject({ command, ...byProjectOrTag, ...timeout }),
      summarize: (args) => `${commandLine(args.command)} in ${where(args)}`,
      run: (args, scopeOf) => fanOut.run(scopeOf(args), runCommand(args.command)),
    }),
    reposTool(services, {
      name: 'meta_batch_execute',
      description:
        "Run a command in the projects' own checkouts, the root aside. With atomic, every project must be clean, they run one at a time in manifest order, and the first failure or a cancel puts each one reached back on its branch and commit. What that takes away is kept: see rollback in the result.",
      effect: 'destroys',
      withoutRoot: true,
      ownCheckouts: true,
      input: z.strictObject({
        command,
        ...byTag,
        atomic: z.boolean().optional().describe('Roll every project back if one fails.'),
        ...timeout,
      }),
      summarize: (args) => `${commandLine(args.command)} in ${where(args)}${args.atomic ? ', atomic' : ''}`,
      async run(args, scopeOf) {
        if (!args.atomic) return fanOut.run(scopeOf(args), runCommand(args.command))
        const { outcomes, error, rollback } = await atomicBatches.run(scopeOf(args), args.command)
        const answer = perProject(outcomes)
        return error ? { data: { ...(rollback && { rollback }), ...answer.data, error }, isError: true } : answer
      },
    }),
  ]
}
