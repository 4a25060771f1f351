import { z } from 'zod'
import type { Tool } from '../tool'
import { perProject } from './answer'
import { byProjectOrTag, command, timeout, where } from './arguments'
import { type ReposServices, reposTool } from './repos-tool'

export function commandTools(services: ReposServices): Tool[] {
  const { fanOut } = services
  return [
    reposTool(services, {
      name: 'meta_exec',
      description:
        'Run a command in each selected project, side by side, or in your worktree of it. With no filter: every project, and the root if it is a repository.',
      effect: 'destroys',
      input: z.strictObject({ command, ...byProjectOrTag, ...timeout }),
      summarize: (args) => `${args.command.join(' ')} in ${where(args)}`,
      run: async (args, scopeOf) =>
        perProject(await fanOut.run(scopeOf(args), (visit) => visit.runWhenSettled(args.command))),
    }),
  ]
}
