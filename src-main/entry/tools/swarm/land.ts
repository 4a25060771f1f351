import { z } from 'zod'
import type { Call, Caller } from '../../../base/calls/call'
import type { Coordination } from '../../../coordination/coordination'
import { titleOf } from '../../../coordination/sessions/session'
import type { Changeset } from '../../../landing/changesets/changeset'
import type { Changesets } from '../../../landing/changesets/changesets'
import { isOnItsWay } from '../../../landing/changesets/succession'
import type { Decisions } from '../../../landing/decisions'
import type { Intake } from '../../../landing/intake'
import { MAX_WAIT_S, type Progress } from '../../../landing/progress'
import type { Admission } from '../../../landing/queue/admission'
import { type Answer, defineTool, type Tool } from '../tool'
import { changesetArgument, MAX_TEXT_LENGTH, nameArgument, pathsArgument, sessionArgument } from './arguments'
import { keptAnswer, landAnswer } from './land-answer'

// A change to every file of a large project is better made in a worktree.
const MAX_CHANGES = 10_000
const MAX_REPLACEMENTS = 1000

const replacement = z.strictObject({
  old: z.string().min(1).describe('Text that occurs exactly once in the file.'),
  new: z.string().describe('What takes its place.'),
})
const changesArgument = z
  .array(
    z.strictObject({
      path: z.string().describe('From the workspace root, with "/".'),
      content: z.string().optional().describe('The whole file, as text.'),
      content_base64: z.string().optional().describe('The whole file, in base64.'),
      replace: z
        .array(replacement)
        .min(1)
        .max(MAX_REPLACEMENTS)
        .optional()
        .describe('Edits to the file, made in order.'),
      delete: z.boolean().optional().describe('Removes the file, or the folder with all in it.'),
      executable: z.boolean().optional().describe('Default: the file keeps its mode.'),
    }),
  )
  .max(MAX_CHANGES)
const messageArgument = z.string().max(MAX_TEXT_LENGTH).optional()

interface LandParts {
  changesets: Changesets
  intake: Intake
  decisions: Decisions
  admission: Admission
  progress: Progress
}

export function landTools(landing: LandParts, { sessions, notices }: Coordination): Tool[] {
  const { intake, decisions, changesets, admission } = landing
  const answer = (changeset: Changeset, { agent }: Caller): Answer =>
    landAnswer(changeset, agent, admission.agentsMayForce)
  /** A session that goes on is synced to its land, and so past whatever landed just before. */
  const outcomeOf = async (sent: Changeset, caller: Caller, call: Call): Promise<Answer> => {
    const before = sessions.findLive(sent.session ?? '')?.bases
    const changeset = await landing.progress[caller.replay ? 'passed' : 'answered'](sent, call.signal)
    if (call.signal.aborted && isOnItsWay(changeset)) return keptAnswer(answer(changeset, caller), changeset)
    const session = sessions.findLive(changeset.session ?? '')
    if (!session || !before || session.bases === before) return answer(changeset, caller)
    // The land has happened, and its answer must say so even if history cannot be read.
    const passed = await notices.landsSince(session, before).catch(() => [])
    return { ...answer(changeset, caller), passed }
  }

  const commit = defineTool({
    name: 'commit_and_land',
    description:
      'Put your changes on the target branch as a commit, merged with whatever has landed since your base. ' +
      'Send "changes", or with a worktree nothing, to land all that differs there. Read "status": ' +
      '"landed" is done. "stopped" means NOT landed: read the notices, then force it, change it or withdraw it. ' +
      '"waiting" lands by itself. "conflict" needs resolve_and_land. Sending the same call again never makes a second commit.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      message: messageArgument.describe("The commit message. Default: your task's title."),
      changes: changesArgument
        .optional()
        .describe('For each file, one of content, content_base64, replace and delete.'),
      paths: pathsArgument
        .optional()
        .describe("Land only these from your worktree; without one, from the project's checkout."),
      base: nameArgument
        .optional()
        .describe("The commit that your changes were made to. Default: your session's base."),
      target_ref: nameArgument.optional().describe("The branch. Default: your session's target."),
      create_ref: z.boolean().optional().describe('Makes the branch if it does not exist.'),
      request_id: nameArgument.optional().describe('Your own name for this land. A repeat gets the first answer.'),
      done: z
        .boolean()
        .optional()
        .describe('Ends your session once this lands. Default: true, but false with a worktree.'),
      changeset: changesetArgument.optional().describe('Sends an earlier changeset again, in place of changes.'),
      force: z.boolean().optional().describe('Lands a changeset that was stopped. It does nothing on a first call.'),
      session: sessionArgument,
    }),
    summarize({ message, changeset, changes, paths, force }) {
      const files = paths ?? changes?.map(({ path }) => path) ?? []
      return `${force ? 'force ' : ''}${titleOf(message ?? changeset ?? files.join(', '))}`
    },
    async run(args, caller, call) {
      const request = { targetRef: args.target_ref, createRef: args.create_ref, requestId: args.request_id, ...args }
      const changeset = await intake.receive(caller, request, call.cause)
      return outcomeOf(changeset, caller, call)
    },
  })

  const resolve = defineTool({
    name: 'resolve_and_land',
    description:
      'Land a changeset that had a conflict. Send the conflicting files alone: each whole, or with "replace" on the ' +
      'merged file with its markers, which read_file shows given "changeset". The rest of the changeset lands too.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      changeset: changesetArgument,
      resolutions: changesArgument.optional().describe('One change for each conflicting file.'),
      message: messageArgument.describe("Default: the changeset's own message."),
      session: sessionArgument,
    }),
    summarize: ({ changeset, resolutions }) => resolutions?.map(({ path }) => path).join(', ') ?? changeset,
    async run(args, caller, call) {
      const changeset = decisions.own(caller.agent, args.changeset)
      await decisions.resolve(changeset, args.resolutions ?? [], args.message, call.cause)
      return outcomeOf(changeset, caller, call)
    },
  })

  const status = defineTool({
    name: 'changeset_status',
    description: 'Say where a changeset stands, as commit_and_land does. It can wait for one that is still waiting.',
    toolset: 'swarm',
    effect: 'reads',
    input: z.strictObject({
      changeset: changesetArgument,
      wait_s: z.number().min(0).max(MAX_WAIT_S).optional().describe('How long to wait for an outcome, in seconds.'),
      session: sessionArgument,
    }),
    summarize: ({ changeset }) => changeset,
    async run(args, caller, call) {
      sessions.optional(caller, args.session)
      const changeset = changesets.get(args.changeset)
      // A changeset that is only on its way through the queue has its outcome in a moment.
      const seconds = Math.max(args.wait_s ?? 0, changeset.outcome.status === 'queued' ? 1 : 0)
      return answer(await landing.progress.decided(changeset, seconds, call.signal), caller)
    },
  })

  const withdraw = defineTool({
    name: 'withdraw',
    description:
      'Give up a changeset of yours that has not landed, so that it neither lands nor stands in the way of others.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({ changeset: changesetArgument, session: sessionArgument }),
    summarize: ({ changeset }) => changeset,
    async run(args, caller, call) {
      const changeset = decisions.own(caller.agent, args.changeset)
      await decisions.close(changeset, 'discarded', call.cause)
      return { session: changeset.session, data: { withdrawn: true, changeset: changeset.id, status: 'discarded' } }
    },
  })

  return [commit, resolve, status, withdraw]
}
