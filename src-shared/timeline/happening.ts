import { z } from 'zod'
import { changesetStatusSchema, waitReasonSchema } from '../changesets'
import type { LoggedEvent } from '../events'
import { noticeSchema } from '../notices'

// Any part may log events of its own, so a field of another shape is passed over and the rest is still read.
function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined)
}

const text = lenient(z.string())
const texts = lenient(z.array(z.string()))
const dataSchema = z.object({
  agent: text,
  session: text,
  changeset: text,
  title: text,
  task_key: text,
  paths: texts,
  claims: texts,
  files: texts,
  conflicts: texts,
  notice: lenient(noticeSchema),
  stopped_by: lenient(z.array(noticeSchema)),
  waiting_for: lenient(waitReasonSchema),
  reason: text,
  name: text,
  ref: text,
  to: texts,
  text,
})

/** An event, with the fields that the timeline understands. */
export interface Happening extends Omit<LoggedEvent, 'data'>, z.infer<typeof dataSchema> {
  subject: string
  /** The status that a changeset took. */
  status?: z.infer<typeof changesetStatusSchema>
}

export function readEvent({ data, ...event }: LoggedEvent): Happening {
  const [subject = '', verb] = event.kind.split('.')
  const status = subject === 'changeset' ? changesetStatusSchema.options.find((each) => each === verb) : undefined
  return { ...dataSchema.parse(data), ...event, subject, status }
}
