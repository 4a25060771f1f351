import { z } from 'zod'
import { Failure } from '@shared/failure'
import { launchViewSchema } from '@shared/launches'
import { issueSchema } from '@shared/pull-requests'
import { standingSchema, taskOriginSchema, type TaskRow } from '@shared/tasks'

/** What a task remembers of a launch, which the launch table forgets much sooner. */
export const launchNoteSchema = launchViewSchema.omit({ last_words: true, notes: true, has_screen: true }).extend({
  /** Its program was started. */
  ran: z.boolean().optional(),
})
export type LaunchNote = z.infer<typeof launchNoteSchema>

const memberSchema = z.object({
  session: z.string(),
  agent: z.string(),
  /** The operator does without the edits that it left. */
  dismissed: z.boolean().optional(),
})

/** An agent that is to be started on a task. */
const turnSchema = z.object({
  /** `given`: a launch has it. It is `wanted` again if the host ends before that launch's program has started. */
  state: z.enum(['proposed', 'wanted', 'given']),
  /** The operator's words for an agent that continues. */
  message: z.string().optional(),
  /** It does not wait for the tasks that it comes after. */
  anyway: z.boolean().optional(),
})

/** A task's text and history may be long, so they are stored apart and are not in memory. */
export const taskSchema = z.object({
  id: z.string(),
  title: z.string(),
  key: z.string().optional(),
  origin: taskOriginSchema,
  launcher: z.string().optional(),
  model: z.string().optional(),
  projects: z.array(z.string()).optional(),
  unattended: z.boolean().optional(),
  after: z.array(z.string()).default([]),
  proposedBy: z.string().optional(),
  parent: z.string().optional(),
  /** The task that it stems from, through any number of parents. */
  root: z.string().optional(),
  /** How many of the tasks that stem from it were started by agents. */
  startedByAgents: z.number().optional(),
  automation: z.string().optional(),
  issue: issueSchema.optional(),
  turn: turnSchema.optional(),
  /** Oldest first. */
  sessions: z.array(memberSchema).default([]),
  launches: z.array(launchNoteSchema).default([]),
  cancelledAt: z.number().optional(),
  dismissed: z.boolean().optional(),
  /** What `TaskBoard` last worked out. Missing until it has. */
  standing: standingSchema.optional(),
  createdAt: z.number(),
  /** When it took its status. A new task has none until its standing is known. */
  updatedAt: z.number().optional(),
})
export type Task = Readonly<z.infer<typeof taskSchema>>

export function newTask(start: Pick<Task, 'id' | 'title' | 'origin'> & Partial<Task>): Task {
  return { after: [], sessions: [], launches: [], createdAt: Date.now(), ...start }
}

/** Whether nothing is left to do or to keep. A task that has failed has left no work. */
export function isOver({ standing }: Task): boolean {
  return standing !== undefined && ['landed', 'no_change', 'cancelled', 'failed'].includes(standing.status)
}

export function wrongStatus({ title, status }: Pick<TaskRow, 'title' | 'status'>, hint: string): Failure {
  return new Failure('wrong_status', `The task “${title}” has the status ${status}.`, { hint })
}
