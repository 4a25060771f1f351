import { z } from 'zod'
import { interruptedBatchSchema, repoBoardSchema, rollbackSchema } from '../repos'
import { command, nothing, query, topic } from './method'

const projects = z.array(z.string()).min(1)
const callId = z.object({ call: z.string() })

export const reposApi = {
  /** These three start a call of the operator's in the projects' own checkouts, and return its id at once. */
  'repos.fetch': command(z.object({ projects }), callId),
  'repos.pull': command(z.object({ projects }), callId),
  /** `line` is for the system's shell. */
  'repos.exec': command(z.object({ projects, line: z.string().trim().min(1) }), callId),
  /** Atomic batches that a crash cut short or whose rollback failed, oldest first. */
  'batches.interrupted': query(nothing, z.array(interruptedBatchSchema), ['batch']),
  /** Projects that cannot be put back stay on offer. `force` also takes away later work, but never a land. */
  'batches.rollBack': command(callId.extend({ force: z.boolean().optional() }), rollbackSchema),
  /** Leaves the projects as they are, and forgets the batch. */
  'batches.keep': command(callId, nothing),
}

export const reposTopics = {
  /** Every project's state: at once, and again whenever it changes on disk. */
  repos: topic(nothing, repoBoardSchema),
}
