import { z } from 'zod'
import { Failure } from '@shared/failure'
import type { Call, Caller } from '../../../base/calls/call'
import type { Coordination } from '../../../coordination/coordination'
import { titleOf } from '../../../coordination/sessions/session'
import type { Changeset } from '../../../landing/changesets/changeset'
import type { Changesets } from '../../../landing/changesets/changesets'
import { isOnItsWay } from '../../../landing/changesets/succession'
import type { Decisions } from '../../../landing/decisions'
import type { GateSuspects } from '../../../landing/gate-suspects'
import type { Inspection } from '../../../landing/inspection'
import type { Intake } from '../../../landing/intake'
import { MAX_WAIT_S, type Progress } from '../../../landing/progress'
import type { ForgeMirror } from '../../../landing/pull-requests/forge-mirror'
import type { Admission } from '../../../landing/queue/admission'
import type { Rounds } from '../../../landing/review/rounds'
import { patchPage } from '../../../projects/history/diffs'
import { type Answer, defineTool, type Tool } from '../tool'
import { changesetArgument, MAX_TEXT_LENGTH, nameArgument, pathsArgument, sessionArgument } from './arguments'
import { keptAnswer, landAnswer } from './land-answer'

// A change to every file of a large project is better made in a worktree.
const MAX_CHANGES = 10_000
const MAX_REPLACEMENTS = 1000

const replacement = z.strictObject({
  old: z.string().min(1).describe('Must occur exactly once.'),
  new: z.string(),
})
const changesArgument = z
  .array(
    z.strictObject({
      path: z.string().describe('From the workspace root.'),
      content: z.string().optional().describe('The whole file.'),
      content_base64: z.string().optional(),
      replace: z.array(replacement).min(1).max(MAX_REPLACEMENTS).optional(),
      delete: z.boolean().optional(),
      executable: z.boolean().optional(),
    }),
  )
  .max(MAX_CHANGES)
const messageArgument = z.string().max(MAX_TEXT_LENGTH).optional()

interface LandParts {
  changesets: Changesets
  inspection: Inspection
  rounds: Rounds
  intake: Intake
  decisions: Decisions
  admission: Admission
  progress: Progress
  forgeMirror: ForgeMirror
}

export function landTools(landing: LandParts, { sessions, notices }: Coordination, suspects: GateSuspects): Tool[] {
  const { intake, decisions, changesets, admission } = landing
  const answer = async (changeset: Changeset, { agent }: Caller): Promise<Answer> => {
    // The check's output must reach the agent even if history cannot be read.
    const sinceBase =
      changeset.outcome.status === 'failed_checks' ? await suspects.of(changeset).catch(() => undefined) : undefined
    const liveSession = sessions.findLive(changeset.session ?? '')?.id
    return landAnswer(changeset, agent, {
      mayForce: admission.agentsMayForce,
      liveSession,
      forgeError: landing.forgeMirror.errorOf(changeset),
      sinceBase,
    })
  }
  /** A session that goes on is synced to its land, and so past whatever landed just before. */
  const outcomeOf = async (sent: Changeset, caller: Caller, call: Call): Promise<Answer> => {
    const before = sessions.findLive(sent.session ?? '')?.bases
    const changeset = await landing.progress[caller.replay ? 'passed' : 'answered'](sent, call.signal)
    if (call.signal.aborted && isOnItsWay(changeset)) return keptAnswer(await answer(changeset, caller), changeset)
    const session = sessions.findLive(changeset.session ?? '')
    const met = caller.replay || caller.agent !== changeset.agent ? [] : admission.takePassed(changeset)
    const hasMoved = session && before && session.bases !== before
    // The land has happened, and its answer must say so even if history cannot be read.
    const lands = hasMoved ? await notices.landsSince(session, before).catch(() => []) : []
    const passed = [...met, ...lands.filter(({ subject }) => !met.some((one) => one.subject === subject))]
    return { ...(await answer(changeset, caller)), passed }
  }

  const commit = defineTool({
    name: 'commit_and_land',
    description:
      'Land your work on the target branch as a commit. With a worktree, send no "changes": all that differs there lands. Only status "landed" is done; otherwise follow "guidance". A repeat never makes a second commit.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      message: messageArgument.describe("Default: your task's title."),
      changes: changesArgument.optional().describe('Each has one of content, content_base64, replace, delete.'),
      paths: pathsArgument.optional().describe('Land only these files from disk.'),
      base: nameArgument.optional().describe('The commit that you edited.'),
      target_ref: nameArgument.optional().describe("Default: your session's."),
      create_ref: z.boolean().optional().describe('Makes a missing branch.'),
      request_id: nameArgument.optional().describe('A repeat gets the first answer.'),
      done: z.boolean().optional().describe('Ends your session. Default: false only with a worktree.'),
      changeset: changesetArgument.optional().describe('Sends an earlier one again.'),
      force: z.boolean().optional().describe('Lands one that was stopped.'),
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
      'Land a changeset that had a conflict. Send only the conflicting files; "replace" edits the merged file with its markers.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      changeset: changesetArgument,
      resolutions: changesArgument.optional(),
      message: messageArgument,
      session: sessionArgument,
    }),
    summarize: ({ changeset, resolutions }) => resolutions?.map(({ path }) => path).join(', ') ?? changeset,
    async run(args, caller, call) {
      const changeset = decisions.own(caller.agent, args.changeset)
      await decisions.resolve(changeset, args.resolutions ?? [], args.message, call.cause)
      return outcomeOf(changeset, caller, call)
    },
  })

  /** A reviewer may have no tool of the toolset `history`, which shows the diff of any changeset. */
  const diffAnswer = async (
    changeset: Changeset,
    { agent }: Caller,
    wish: { offset?: number; since_review?: boolean },
  ): Promise<Answer> => {
    if (agent !== changeset.agent && !changeset.asked?.owners.includes(agent))
      throw new Failure('not_yours', `The changeset ${changeset.id} is not yours, and you were not asked to review it.`)
    const patch = wish.since_review ? landing.rounds.changedSince(changeset) : landing.inspection.diff(changeset)
    return { data: patchPage(await patch, { offset: wish.offset }) }
  }

  const status = defineTool({
    name: 'changeset_status',
    description: 'Say where a changeset stands, or wait for its outcome.',
    toolset: 'swarm',
    effect: 'reads',
    input: z.strictObject({
      changeset: changesetArgument,
      wait_s: z.number().min(0).max(MAX_WAIT_S).optional(),
      diff: z.boolean().optional().describe('Give its diff instead.'),
      since_review: z.boolean().optional().describe('Give its diff since the last review.'),
      offset: z.number().int().min(0).optional().describe('Lines of the diff to skip.'),
      session: sessionArgument,
    }),
    summarize: ({ changeset }) => changeset,
    async run(args, caller, call) {
      sessions.optional(caller, args.session)
      const changeset = changesets.get(args.changeset)
      if (args.diff || args.since_review) return diffAnswer(changeset, caller, args)
      // A changeset that is only on its way through the queue has its outcome in a moment.
      const seconds = Math.max(args.wait_s ?? 0, changeset.outcome.status === 'queued' ? 1 : 0)
      return answer(await landing.progress.decided(changeset, caller.agent, seconds, call.signal), caller)
    },
  })

  const withdraw = defineTool({
    name: 'withdraw',
    description: 'Give up a changeset of yours that has not landed.',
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
