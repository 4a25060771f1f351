import type { Question } from '@shared/attention'
import type { ChangesetView } from '@shared/changesets'
import type { TaskStory } from '@shared/tasks'
import { useHostQuery } from '../../../api/hooks'

/** The open changeset that the task's status is about, or else its latest. */
export function changesetOf({ changesets, changeset }: TaskStory): ChangesetView | undefined {
  return changesets.find((each) => each.changeset === changeset)
}

/** Oldest first. */
export function useQuestions(task: string): Question[] {
  return useHostQuery('questions.list', { task }).data ?? []
}
