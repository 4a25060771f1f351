import { Failure } from '@shared/failure'
import { z } from 'zod'
import { isBranchName } from '../../../base/git/refs'
import { cleanPathIn } from '../../../base/workspace/clean-path'
import { NOT_CLONED } from '../../../base/workspace/workspace'
import type { Tool } from '../tool'
import { argument, byProjectOrTag, byTag, project, timeout, where } from './arguments'
import { type ReposServices, reposTool } from './repos-tool'

const MAX_FILES = 5000
// Linux takes no argument over 128 KiB.
const MAX_MESSAGE_LENGTH = 32_000
const GUARDED = 'It refuses a branch that has a gate or needs review: use commit_and_land there.'

const message = argument
  .max(MAX_MESSAGE_LENGTH)
  .refine((text) => text.trim() !== '', 'expected a message that is not blank')
  .describe('The commit message.')

export function gitWriteTools(services: ReposServices): Tool[] {
  const { workspace, fanOut, git } = services
  return [
    reposTool(services, {
      name: 'meta_git_add',
      description: 'Stage files in each selected project.',
      effect: 'writes',
      input: z.strictObject({
        ...byProjectOrTag,
        files: z
          .array(argument)
          .min(1)
          .max(MAX_FILES)
          .optional()
          .describe('Files or folders, relative to the project (default ["."]). They are names, not patterns.'),
        ...timeout,
      }),
      summarize: (args) => `${args.files?.join(' ') ?? '.'} in ${where(args)}`,
      run(args, scopeOf) {
        const files = (args.files ?? ['.']).map((file) => cleanPathIn('the project', file))
        return fanOut.run(scopeOf(args), (visit) => git.add(visit, files))
      },
    }),
    reposTool(services, {
      name: 'meta_git_commit',
      description: `Commit what is staged in each selected project. One with nothing staged is skipped, or fails if you named it. ${GUARDED}`,
      effect: 'writes',
      input: z.strictObject({ message, ...byProjectOrTag, ...timeout }),
      summarize: (args) => `${where(args)}: ${args.message}`,
      run(args, scopeOf) {
        const named = (args.project ?? args.projects) !== undefined
        return fanOut.run(scopeOf(args), (visit) => git.commit(visit, args.message, named))
      },
    }),
    reposTool(services, {
      name: 'meta_git_multi_commit',
      description: `Commit what is staged in several projects, each with its own message. Every name is checked before anything is committed. ${GUARDED}`,
      effect: 'writes',
      input: z.strictObject({
        commits: z.array(z.strictObject({ project, message })).min(1).describe('One entry for each project.'),
        ...timeout,
      }),
      summarize: (args) => args.commits.map((commit) => commit.project).join(', '),
      run(args, scopeOf) {
        const messages = new Map<string, string>()
        for (const commit of args.commits) {
          const listed = workspace.find(commit.project)
          const opened = workspace.tryOpen(listed)
          if (opened instanceof Failure && opened.code !== NOT_CLONED) throw opened
          if (messages.has(listed.name))
            throw new Failure('invalid_arguments', `"commits" names the project "${listed.name}" twice.`)
          messages.set(listed.name, commit.message)
        }
        const scope = scopeOf({ projects: [...messages.keys()] })
        return fanOut.run(scope, (visit) => git.commit(visit, messages.get(visit.project.name) ?? '', true))
      },
    }),
    reposTool(services, {
      name: 'meta_git_checkout',
      description:
        "Switch each project's own checkout to a branch. A project that lacks the branch fails, and uncommitted changes are never overwritten.",
      effect: 'writes',
      ownCheckouts: true,
      input: z.strictObject({
        branch: z.string().refine(isBranchName, 'expected a valid branch name').describe("The branch's name."),
        create: z.boolean().optional().describe('Make the branch, from the present commit.'),
        ...byTag,
        ...timeout,
      }),
      summarize: (args) => `${args.branch} in ${where(args)}`,
      run: (args, scopeOf) =>
        fanOut.run(scopeOf(args), (visit) => git.checkout(visit, args.branch, args.create ?? false)),
    }),
    reposTool(services, {
      name: 'meta_git_fetch',
      description: 'Run git fetch in each project. No branch or file of yours changes.',
      effect: 'writes',
      ownCheckouts: true,
      input: z.strictObject({ ...byTag, ...timeout }),
      summarize: where,
      run: (args, scopeOf) => fanOut.run(scopeOf(args), (visit) => git.fetch(visit)),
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
      run: (args, scopeOf) => fanOut.run(scopeOf(args), (visit) => git.pull(visit, args.rebase)),
    }),
    reposTool(services, {
      name: 'meta_git_push',
      description: "Run git push in each project's own checkout. It never forces.",
      effect: 'writes',
      ownCheckouts: true,
      input: z.strictObject({ ...byTag, ...timeout }),
      summarize: where,
      run: (args, scopeOf) => fanOut.run(scopeOf(args), (visit) => git.push(visit)),
    }),
  ]
}
