import { fenced } from '@shared/fence'
import { shortened } from '@shared/shortened'
import { withoutTokens } from '@shared/token-shape'
import type { Changeset } from '../changesets/changeset'
import type { PullRequest, TaskBrief } from './pull-request'

// GitHub takes 65,536 characters in a description, and Gitea 255 in a title.
const MAX_TASK_LENGTH = 30_000
const MAX_STORY_LENGTH = 20_000
const MAX_TITLE_LENGTH = 250

interface Story {
  task?: TaskBrief
  /** What has landed on the branch, oldest first. */
  changesets: readonly Changeset[]
  /** The number of the pull request that it is stacked on. */
  lower?: number
}

/** Words of people and agents stand in fences, where they close no issue and mention nobody. */
export function describe(one: PullRequest, { task, changesets, lower }: Story): { title: string; body: string } {
  const lands = changesets.map(
    ({ agent, model, message }) => `${agent}${model ? ` (${model})` : ''}: ${message.trim()}`,
  )
  const parts = [
    task?.issue?.project === one.project && `Closes #${task.issue.number}`,
    lower !== undefined && `This is stacked on #${lower}, which is to be merged first.`,
    '### Task',
    fenced(shortened(task?.text() || one.title, MAX_TASK_LENGTH), 'text'),
    '### What was done',
    fenced(shortened(lands.join('\n\n'), MAX_STORY_LENGTH), 'text'),
    'Opened by Swarmdeck. Comments and failed checks are passed on to the agent.',
  ]
  return {
    title: withoutTokens(shortened(task?.title ?? one.title, MAX_TITLE_LENGTH)),
    body: withoutTokens(parts.filter(Boolean).join('\n\n')),
  }
}
