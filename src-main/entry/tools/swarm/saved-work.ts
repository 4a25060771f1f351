import type { Session } from '../../../coordination/sessions/session'
import type { Legacy } from '../../../supervision/tasks/handover'

const MAX_FILES_SHOWN = 20

export const TAKEN_UP =
  "Your worktree holds the task's unlanded work. Read it with git status, git diff and git log, and go on from there."
const NOT_TAKEN_UP =
  'An earlier agent left work on this task that has not landed, and you do not have it. Before you edit, take it up ' +
  'with the call under next. Otherwise it stays saved, and the task stays unlanded unless you land all of those files.'

/** What `task_start` says of the work that others have left on the session's task. */
export function savedWorkAnswer({ saved, note }: Legacy, { task, taskKey }: Session): object {
  if (!saved) return note === undefined ? {} : { guidance: note }
  const { agent, ref, files } = saved
  return {
    saved_work: { agent, saved_ref: ref, files: files.length, untrusted: { paths: files.slice(0, MAX_FILES_SHOWN) } },
    guidance: NOT_TAKEN_UP,
    next: { tool: 'task_start', arguments: { task, task_key: taskKey, resume: true } },
  }
}
