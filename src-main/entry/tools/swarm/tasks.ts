import { z } from 'zod'
import { noticeLevelSchema } from '@shared/notices'
import type { Packs } from '../../../projects/context/packs'
import type { Coordination } from '../../../coordination/coordination'
import { baseAnswer, pathsOf, titleOf } from '../../../coordination/sessions/session'
import type { Places } from '../../../projects/history/places'
import type { PullRequests } from '../../../landing/pull-requests/pull-requests'
import type { WorktreeLands } from '../../../landing/worktree/worktree-lands'
import type { LiveEdits } from '../../../projects/worktrees/edits/live-edits'
import { keptCopiesOf } from '../../../projects/worktrees/kept-copies'
import type { Retirement } from '../../../projects/worktrees/retirement'
import { beforeSyncRef } from '../../../projects/worktrees/worktree'
import type { Worktrees } from '../../../projects/worktrees/worktrees'
import { defineTool, type Tool } from '../tool'
import { nameArgument, pathsArgument, sessionArgument, taskArgument } from './arguments'
import { budgetArgument } from './context'

const paths = pathsArgument.optional().describe('Files or folders that you expect to change, from the workspace root.')
const claims = pathsArgument
  .optional()
  .describe('Files or folders that others should keep out of. A claim is a flag, not a lock: it stops their land once.')

interface TaskServices {
  packs: Packs
  places: Places
  worktrees: Worktrees
  retirement: Retirement
  edits: LiveEdits
  lands: WorktreeLands
  pullRequests: PullRequests
}

export function taskTools(
  { tasks, sessions, notices, overlaps, targets }: Coordination,
  services: TaskServices,
): Tool[] {
  const { packs, places, worktrees, retirement, edits, lands, pullRequests } = services
  const start = defineTool({
    name: 'task_start',
    description:
      'Call this before you change anything. It begins a session, so that others hear of your work and you of theirs, ' +
      'and answers with your base commit and what to know first: owners, recent changes, work in flight and duplicates. ' +
      'The same task or task_key resumes your live session.',
    toolset: 'swarm',
    effect: 'writes',
    fetches: 'when_stale',
    otherMachines: 'hears',
    input: z.strictObject({
      task: taskArgument.describe('What you are about to do. The first line is its title.'),
      task_key: nameArgument
        .optional()
        .describe('A ticket id such as BILL-42. Two agents with one key are duplicates.'),
      paths,
      claims,
      target_ref: nameArgument.optional().describe("The branch to land on. Default: the workspace's target."),
      worktree: z
        .boolean()
        .optional()
        .describe(
          'Makes a git worktree for you alone. Edit files there, and land with commit_and_land and no "changes".',
        ),
      cwd: z
        .string()
        .min(1)
        .optional()
        .describe('Your absolute working folder. If it is in a linked worktree, that one is used.'),
      projects: pathsArgument.optional().describe('The projects that you work in. Default: those of your paths.'),
      model: nameArgument.optional().describe('The model that you are. It is recorded with your commits.'),
      notice_level: noticeLevelSchema.optional().describe('The lowest level of notice to send. Default: same_file.'),
      budget_bytes: budgetArgument,
    }),
    summarize: ({ task }) => titleOf(task),
    async run(args, { agent, connection, cwd: relayCwd }, call) {
      const { task_key: taskKey, target_ref: targetRef, notice_level: noticeLevel } = args
      const request = { ...args, agent, connection, taskKey, targetRef, noticeLevel }
      const { session, resumed } = await tasks.start(request, call.cause)
      const worktree = await worktrees.open(session, { ...args, relayCwd }, call.cause).catch((error: unknown) => {
        // Without the worktree that it asked for, an agent would go on to edit the main checkout.
        if (!resumed) sessions.end(session, call.cause)
        throw error
      })
      if (worktree && (resumed || worktree.folder === undefined)) await edits.refresh(session)
      const place = worktree && { worktree: worktree.path, setup: worktree.setup }
      const { pack, carried } = await packs.build({ agent, session: sessions.current(session) }, args.budget_bytes)
      return {
        session: session.id,
        data: {
          session: session.id,
          ...(resumed && { resumed }),
          base: baseAnswer(sessions.current(session)),
          ...place,
          context: pack,
        },
        carried,
      }
    },
  })

  const update = defineTool({
    name: 'task_update',
    description: 'Say so when your task, paths or claims change. A list replaces the old one; [] clears it.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      task: taskArgument.optional().describe('The new description. The first line is its title.'),
      paths,
      claims,
      session: sessionArgument,
    }),
    summarize: (args) => (args.task ? titleOf(args.task) : [...(args.paths ?? []), ...(args.claims ?? [])].join(', ')),
    async run(args, caller, call) {
      const session = sessions.required(caller, args.session)
      await tasks.update(session, args, call.cause)
      return { session: session.id, data: { session: session.id } }
    },
  })

  const sync = defineTool({
    name: 'task_sync',
    description:
      "Move your base to the target's head. A worktree moves too and keeps your edits; " +
      'files that do not merge are listed under conflicts and marked inside.',
    toolset: 'swarm',
    effect: 'writes',
    fetches: 'always',
    input: z.strictObject({ session: sessionArgument }),
    summarize: () => '',
    async run(args, caller, call) {
      const session = sessions.required(caller, args.session)
      const bases = await pullRequests.basesFor(session, await tasks.heads(session.targetRef))
      await edits.refresh(session)
      const beforeSync = sessions.current(session)
      const passed = await notices.landsSince(beforeSync, beforeSync.bases)
      const older = new Set(keptCopiesOf(worktrees.of(session)).map((copy) => copy.ref))
      const conflicts = await lands.sync(session, bases, call.cause)
      const kept = keptCopiesOf(worktrees.of(session)).filter((copy) => !older.has(copy.ref))
      const refs = kept.length > 0 ? kept.map((copy) => copy.ref) : [beforeSyncRef(session.id)]
      const guidance =
        'Mend these files in your worktree, then land. Between the markers, "ours" is the target and "theirs" is your edit. ' +
        "A binary file cannot be marked, so the target's version has replaced yours. " +
        `Your files as they were are in ${refs.join(' and ')}. "git restore --source REF FILE" brings one back.`
      const data = {
        base: baseAnswer(sessions.current(session)),
        conflicts,
        ...(conflicts.length > 0 && { guidance }),
        ...(kept.length > 0 && { kept }),
      }
      return { session: session.id, data, passed }
    },
  })

  const list = defineTool({
    name: 'overlaps',
    description: 'List all that overlaps your session now, whether or not you have been told, work nearby included.',
    toolset: 'swarm',
    effect: 'reads',
    fetches: 'when_stale',
    otherMachines: 'hears',
    input: z.strictObject({ session: sessionArgument }),
    summarize: () => '',
    async run(args, caller) {
      const session = sessions.required(caller, args.session)
      // An agent asks just after it has written a file, which is sooner than the watcher tells.
      await edits.refresh(session)
      await edits.catchUp(pathsOf(sessions.current(session)), targets.projects())
      const carried = notices.describe(session, await overlaps.ofSession(sessions.current(session), true))
      const survey = await places.all('', places.atBase(session))
      return { session: session.id, data: { ...survey.leftOut(), overlaps: carried }, carried }
    },
  })

  const end = defineTool({
    name: 'task_end',
    description:
      'End your session without landing, which frees its paths and claims. Unlanded edits in a worktree are saved.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({ session: sessionArgument }),
    summarize: () => '',
    async run(args, caller, call) {
      const session = sessions.required(caller, args.session)
      sessions.end(session, call.cause)
      const { savedRef, kept, stays } = await retirement.remainsOf(session)
      const folder = stays && { worktree_kept: stays.path, guidance: `${stays.path} is not removed. ${stays.why}` }
      const data = {
        ended: true,
        session: session.id,
        saved_ref: savedRef,
        ...(kept.length > 0 && { kept }),
        ...folder,
      }
      return { session: session.id, data }
    },
  })

  return [start, update, sync, end, list]
}
