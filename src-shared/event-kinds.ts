import { z } from 'zod'
import { freshnessSchema, sharingSchema } from './api/sync'
import { toolsetSchema } from './calls'
import { changesetStatusSchema, outcomeSchema } from './changesets'
import { checkStartSchema } from './checks'
import type { LoggedEvent } from './events'
import { launchViewSchema } from './launches'
import { noticeSchema } from './notices'
import { taskStatusSchema } from './tasks'

/** Declares the kinds `SUBJECT.VERB` that carry the same data. */
function kinds<const Subject extends string, const Verb extends string, Data extends z.ZodRawShape>(
  subject: Subject,
  verbs: readonly Verb[],
  data: Data,
): z.ZodObject<{ subject: z.ZodLiteral<Subject>; verb: z.ZodLiteral<Verb>; data: z.ZodObject<Data> }> {
  return z.object({ subject: z.literal(subject), verb: z.literal(verbs), data: z.object(data) })
}

// An event must be appended with these fields. A stored event that lacks them is still read.
const text = z.string().catch('')
const texts = z.array(z.string()).catch([])

const id = z.string()
const maybe = z.string().optional()
const ofSession = { session: id, agent: text }

const KINDS = [
  kinds('agent', ['added'], { agent: id, toolsets: z.array(toolsetSchema).readonly().optional() }),
  kinds('agent', ['connected'], { agent: id, client: maybe }),
  kinds('agent', ['stopped'], { agent: id, cancelled: z.number() }),
  kinds('agent', ['revoked', 'forgotten'], { agent: id }),
  kinds('session', ['started', 'updated', 'synced', 'ended', 'expired'], {
    ...ofSession,
    title: text,
    task_key: maybe,
    paths: texts,
    claims: texts,
    changed: texts,
    worktree: maybe,
  }),
  kinds('changeset', [...changesetStatusSchema.options, 'forced', 'approved', 'commented'], {
    ...outcomeSchema.pick({ commits: true, waiting_for: true, by: true, reason: true }).shape,
    changeset: id,
    agent: text,
    session: maybe,
    title: text,
    files: texts,
    stopped_by: outcomeSchema.shape.stopped_by.catch([]),
    conflicts: texts.optional(),
  }),
  // A status is the verb when a task takes it. `changed` is any other change of its row.
  kinds('task', [...taskStatusSchema.options, 'changed'], { task: id, title: text, why: text }),
  kinds('task', ['forgotten'], {}),
  kinds('pull_request', ['open', 'merged', 'closed', 'changed'], {
    ...ofSession,
    project: id,
    branch: text,
    title: text,
    number: z.number().optional(),
  }),
  kinds('notice', ['told'], { ...ofSession, notice: noticeSchema }),
  kinds('message', ['sent'], { to: texts, text: maybe, changeset: maybe }),
  kinds('overlap', ['changed'], { ...ofSession, other: id, conflict: z.boolean() }),
  kinds('edits', ['changed'], ofSession),
  kinds('worktree', ['made', 'adopted', 'set_up', 'setup_failed', 'measured'], { ...ofSession, path: maybe }),
  kinds('worktree', ['saved', 'restored', 'released', 'removed'], { ...ofSession, path: maybe }),
  kinds('worktree', ['run_started', 'run_ended'], { ...ofSession, path: maybe }),
  kinds('check', ['started', 'passed', 'failed', 'cancelled'], checkStartSchema.shape),
  kinds('branch', ['checked', 'turned_red', 'turned_green', 'forgotten'], {
    project: id,
    ref: id,
    failing: texts.optional(),
  }),
  kinds('batch', ['reached', 'finished', 'rolled_back', 'kept'], { batch: id, project: maybe }),
  kinds('batch', ['rollback_failed'], { batch: id, projects: texts }),
  kinds(
    'launch',
    launchViewSchema.shape.state.options,
    launchViewSchema.pick({ launch: true, launcher: true, agent: true, title: true, outcome: true }).shape,
  ),
  kinds('launch', ['dismissed'], { launches: texts }),
  kinds('launch', ['reported'], { launch: id }),
  kinds('tool', ['edited'], { agent: id, session: maybe, paths: texts }),
  kinds('tool', ['ran'], { agent: id, session: maybe, command: text, failed: z.boolean().optional() }),
  // A call that ran programs, and any call that was cancelled.
  kinds('command', ['ran', 'failed', 'cancelled'], { agent: id, tool: text, summary: text }),
  kinds('turn', ['woken', 'continued'], { agent: id, session: maybe }),
  kinds('usage', ['changed'], { agent: id }),
  kinds('permission', ['asked', 'allowed', 'denied', 'closed'], { permission: id, agent: id, summary: text }),
  kinds('permission', ['remembered', 'forgotten'], { rule: text }),
  kinds('question', ['asked', 'answered', 'closed'], { question: id, agent: id, task: maybe, text }),
  kinds('budget', ['spent', 'extended'], { task: maybe, text }),
  kinds('attention', ['changed', 'looked'], {}),
  kinds('launch', ['limited'], { at_once: z.number() }),
  kinds('mcp_server', ['trusted', 'distrusted'], { server: id, hash: maybe }),
  kinds('automation', ['created', 'updated', 'paused', 'resumed', 'started', 'ran', 'deleted'], {
    automation: id,
    title: text,
    status: maybe,
    run_status: maybe,
  }),
  kinds('sync', ['changed', 'failed'], freshnessSchema.shape),
  kinds('machines', ['changed', 'lost'], sharingSchema.shape),
  kinds('settings', ['changed', 'trusted'], { hash: maybe }),
  kinds('pause', ['began', 'ended'], {}),
  kinds('state', ['restored'], { made_at: z.number() }),
]

type Change = z.output<(typeof KINDS)[number]>
export type Subject = Change['subject']
export type VerbOf<Of extends Subject> = Extract<Change, { subject: Of }>['verb']
/** The data of each kind of event. */
export type EventData = { [Each in Change as `${Each['subject']}.${Each['verb']}`]: Each['data'] }

const schemaOf = new Map(
  KINDS.flatMap((schema) =>
    [...schema.shape.verb.values].map((verb) => [`${schema.shape.subject.value}.${verb}`, schema]),
  ),
)

/** An event with typed data. Its subject is `unknown` if this version cannot read it, as in a newer version's run. */
export type Happening = Omit<LoggedEvent, 'data'> & (Change | { subject: 'unknown'; verb: ''; data: { agent: string } })
export type HappeningOf<Of extends Subject> = Extract<Happening, { subject: Of }>

export function readEvent({ data, ...event }: LoggedEvent): Happening {
  const [subject, verb] = event.kind.split('.')
  const change = schemaOf.get(event.kind)?.safeParse({ subject, verb, data }).data
  return { ...event, ...(change ?? { subject: 'unknown', verb: '', data: { agent: text.parse(data.agent) } }) }
}
