import { z } from 'zod'
import { changesetViewSchema } from '../changesets'
import { promptSchema } from '../launches'
import { issueSchema, mergeMethodSchema } from '../pull-requests'
import {
  MAX_AFTER,
  MAX_TASKS_PER_ADD,
  taskRequestSchema,
  taskRowSchema,
  taskStatusSchema,
  taskStorySchema,
} from '../tasks'
import { command, nothing, query, topic } from './method'
import { patchSchema } from './swarm'

/** A task's id, or its task key. */
const taskName = z.object({ task: z.string() })
const taskNames = z.object({ tasks: z.array(z.string()).min(1).max(MAX_TASKS_PER_ADD) })
const statuses = z.array(z.object({ task: z.string(), status: taskStatusSchema }))

export const tasksApi = {
  /** Newest first. `since` is a time: it leaves out the tasks that had ended by then and do not need the operator. */
  'tasks.list': query(
    z.object({
      since: z.number().optional(),
      statuses: z.array(taskStatusSchema).optional(),
      limit: z.number().int().positive().optional(),
    }),
    z.array(taskRowSchema),
    ['task'],
  ),
  'tasks.show': query(taskName, taskStorySchema, ['task', 'session', 'launch', 'changeset', 'pull_request']),
  /** The work that has not landed, live or saved. If there is none, the work that has. */
  'tasks.diff': query(taskName, patchSchema, ['task', 'edits']),
  /** Queues all or none. */
  'tasks.add': command(z.object({ tasks: z.array(taskRequestSchema).min(1).max(MAX_TASKS_PER_ADD) }), statuses),
  /** Reads an issue from the forge, and answers with the task that it would become. `tasks.add` then queues that. */
  'tasks.from_issue': command(
    z.object({ number: issueSchema.shape.number, project: z.string().optional() }),
    z.object({ task: z.string(), task_key: z.string(), issue: issueSchema }),
  ),
  /** Merges its open pull request. With `head`, only if that is still the branch's last commit. */
  'tasks.merge': command(
    taskName.extend({
      method: mergeMethodSchema.default('squash'),
      project: z.string().optional(),
      head: z.string().optional(),
    }),
    taskRowSchema,
  ),
  /** Replaces what a task that has not started comes after. A cycle is refused. */
  'tasks.order': command(taskName.extend({ after: z.array(z.string()).max(MAX_AFTER) }), taskRowSchema),
  /**
   * Starts all or none. A proposed task is queued, behind those that it comes after. A blocked task no longer waits for
   * them. `launcher` is for the tasks that name none.
   */
  'tasks.start': command(taskNames.extend({ launcher: z.string().optional() }), statuses),
  /** Queues an agent to go on with the saved work. If its agent is still there, that one is told to go on. */
  'tasks.continue': command(
    taskName.extend({ launcher: z.string().optional(), message: promptSchema.optional() }),
    taskRowSchema,
  ),
  /** Lands the work as it is now. Answers after its pass through the queue. `force` lands work that was stopped. */
  'tasks.land': command(
    taskName.extend({ message: promptSchema.optional(), force: z.boolean().optional() }),
    changesetViewSchema,
  ),
  /** Returns when their programs have ended and their edits are saved. */
  'tasks.cancel': command(taskNames, statuses),
  /** Takes failed tasks off "Needs you". A task that has landed in part does without the rest, which stays saved. */
  'tasks.dismiss': command(taskNames, statuses),
}

export const taskTopics = {
  /**
   * Every task, oldest first, and then each row that is added or changes. `reset` drops all rows that came before, and
   * with `more` the list is not whole until a later push.
   */
  tasks: topic(nothing, z.object({ reset: z.boolean(), rows: z.array(taskRowSchema), more: z.boolean() })),
}
