import { launchViewSchema } from '@shared/launches'
import { hasEnded, needsOperator, type TaskRow, type TaskStory } from '@shared/tasks'
import { sessionView } from '../../../coordination/sessions/session'
import type { Sessions } from '../../../coordination/sessions/sessions'
import { changesetView } from '../../../landing/changesets/changeset'
import { viewWithOtherSide } from '../../../landing/changesets/other-side'
import { hasSavedEdits, savedRef } from '../../../projects/worktrees/worktree'
import type { TaskParts } from '../../../supervision/tasks/parts'
import type { Handlers } from '../dispatcher'

function statusesOf(rows: readonly TaskRow[]): Pick<TaskRow, 'task' | 'status'>[] {
  return rows.map(({ task, status }) => ({ task, status }))
}

export function taskHandlers(
  { records, board, planning, queue, settlement, forgeWork }: TaskParts,
  sessions: Sessions,
): Handlers {
  const storyOf = (name: string): TaskStory => {
    const task = board.task(name)
    const work = board.workOf(task)
    const saved = work.sessions.filter(
      ({ unlanded, isPassedOver, worktree }) => (unlanded[0] || isPassedOver) && worktree && hasSavedEdits(worktree),
    )
    return {
      ...board.row(task.id),
      text: records.textOf(task),
      model: task.model,
      projects: task.projects,
      unattended: task.unattended,
      sessions: work.sessions.flatMap(({ id }) => sessions.find(id) ?? []).map(sessionView),
      launches: work.launches.map((launch) => launchViewSchema.parse(launch)),
      changesets: work.changesets.map((one) => viewWithOtherSide(one, sessions)),
      issue: task.issue,
      pull_requests: forgeWork.pullRequestsOf(task),
      saved_refs: saved.map(({ id }) => savedRef(id)),
      history: records.historyOf(task),
    }
  }
  return {
    'tasks.list': ({ since = 0, statuses, limit }) =>
      board
        .rows()
        .filter((row) => row.updated_at >= since || !hasEnded(row.status) || needsOperator(row))
        .filter(({ status }) => statuses?.includes(status) ?? true)
        .toReversed()
        .slice(0, limit),
    'tasks.show': ({ task }) => storyOf(task),
    'tasks.diff': ({ task }) => settlement.diff(task),
    'tasks.add': async ({ tasks }) => statusesOf(await planning.add(tasks)),
    'tasks.from_issue': ({ number, project }) => forgeWork.fromIssue(number, project),
    'tasks.merge': ({ task, ...wish }) => forgeWork.merge(task, wish),
    'tasks.order': ({ task, after }) => planning.order(task, after),
    'tasks.start': async ({ tasks, launcher }) => statusesOf(await planning.start(tasks, launcher)),
    'tasks.continue': ({ task, ...wish }, { cause }) => queue.continue(task, wish, cause),
    'tasks.land': async ({ task, ...wish }, { cause }) => changesetView(await settlement.land(task, wish, cause)),
    'tasks.cancel': async ({ tasks }, { cause }) => statusesOf(await settlement.cancel(tasks, cause)),
    'tasks.dismiss': async ({ tasks }, { cause }) => statusesOf(await settlement.dismiss(tasks, cause)),
  }
}
