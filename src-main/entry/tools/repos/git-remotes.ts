import { z } from 'zod'
import type { Tool } from '../tool'
import { perProject } from './answer'
import { byTag, timeout, where } from './arguments'
import { type ReposServices, reposTool } from './repos-tool'

export function gitRemoteTools(services: ReposServices): Tool[] {
  const { fanOut, git } = services
  return [
    reposTool(services, {
      name: 'meta_git_fetch',
      description: 'Run git fetch in each project. No branch or file of yours changes.',
      effect: 'writes',
      ownCheckouts: true,
      input: z.strictObject({ ...byTag, ...timeout }),
      summarize: where,
      run: async (args, scopeOf) => perProject(await fanOut.run(scopeOf(args), (visit) => git.fetch(visit))),
    }),
    reposTool(services, {
      name: 'meta_git_pull',
      description:
        "Run git pull in each project's own checkout. A branch that has a gate or needs review is only fast-forwarded.",
      effect: 'writes',
      ownCheckouts: true,
      input: z.strictObject({
        ...byTag,
        rebase: z.boolean().optional().describe('Rebase local commits instead of merging.'),
        ...timeout,
      }),
      summarize: (args) => `${where(args)}${args.rebase ? ', rebasing' : ''}`,
      run: async (args, scopeOf) =>
        perProject(await fanOut.run(scopeOf(args), (visit) => git.pull(visit, args.rebase))),
    }),
    reposTool(services, {
      name: 'meta_git_push',
      description: "Run git push in each project's own checkout. It never forces.",
      effect: 'writes',
      ownCheckouts: true,
      input: z.strictObject({ ...byTag, ...timeout }),
      summarize: where,
      run: async (args, scopeOf) => perProject(await fanOut.run(scopeOf(args), (visit) => git.push(visit))),
    }),
  ]
}
