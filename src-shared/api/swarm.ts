import { z } from 'zod'
import { changesetStatusSchema, changesetViewSchema, conflictSchema } from '../changesets'
import { noticeSchema } from '../notices'
import { sessionViewSchema, toldSchema } from '../sessions'
import { command, type Cue, nothing, query, waitOption } from './method'

const changesetId = z.object({ changeset: z.string() })
const sessionId = z.object({ session: z.string() })
const withReason = changesetId.extend({ reason: z.string().optional() })
const thatSession = ({ session }: { session: string }): Cue[] => [`session ${session}`]
const thatChangeset = ({ changeset }: { changeset: string }): Cue[] => [`changeset ${changeset}`]

/** A unified diff with workspace-relative paths. */
export const patchSchema = z.object({ diff: z.string(), truncated: z.boolean() })
export type Patch = z.infer<typeof patchSchema>

export const swarmApi = {
  /** Live sessions first, then the newest ended ones. */
  'sessions.list': query(
    z.object({ agent: z.string().optional(), limit: z.number().int().positive().optional() }),
    z.array(sessionViewSchema),
    ['session'],
  ),
  'sessions.get': query(sessionId, sessionViewSchema, thatSession),
  /** Newest first. */
  'sessions.told': query(sessionId, z.array(toldSchema), thatSession),
  /** What a session has changed and not yet landed. */
  'sessions.diff': query(sessionId.extend({ path: z.string().optional() }), patchSchema, thatSession),
  'commits.diff': query(z.object({ commit: z.string() }), patchSchema),
  /**
   * Those who are `away` are not running, and read it if they come back. Those who are `gone` never will, and get nothing.
   * If all have gone, it fails with `agent_gone`.
   */
  'messages.send': command(
    z.object({ to: z.array(z.string()).min(1), text: z.string().min(1) }),
    z.object({ away: z.array(z.string()).optional(), gone: z.array(z.string()).optional() }),
  ),

  /** Newest first. */
  'changesets.list': query(
    z.object({
      statuses: z.array(changesetStatusSchema).optional(),
      agent: z.string().optional(),
      limit: z.number().int().positive().optional(),
    }),
    z.array(changesetViewSchema),
    ({ agent, statuses }) => [
      agent === undefined ? 'changeset' : `changesets of ${agent}`,
      // A stop says whether the other side has ended.
      ...(statuses?.includes('stopped') ? (['session'] as const) : []),
    ],
  ),
  'changesets.get': query(changesetId, changesetViewSchema, (id) => [...thatChangeset(id), 'session']),
  /** Answers when its pass through the queue is over, or after 45 s. */
  'changesets.passed': query(changesetId, changesetViewSchema),
  'changesets.diff': query(changesetId, patchSchema, thatChangeset),
  /** What would stop it now, and whether it would still merge. `needs_force` may outlast every overlap. Changes nothing. */
  'changesets.rehearse': query(
    changesetId,
    z.object({ stopped_by: z.array(noticeSchema), needs_force: z.boolean(), conflicts: z.array(conflictSchema) }),
  ),
  'changesets.force': command(withReason.extend(waitOption), changesetViewSchema),
  'changesets.discard': command(withReason, changesetViewSchema),

  'pause.get': query(nothing, z.object({ paused: z.boolean() }), ['pause']),
  'pause.set': command(z.object({ paused: z.boolean() }), z.object({ paused: z.boolean() })),
}
