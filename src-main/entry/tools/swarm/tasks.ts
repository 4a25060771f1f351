import { z } from 'zod'
import { noticeLevelSchema } from '@shared/notices'
import { within } from '../../../base/async/waits'
import type { Packs } from '../../../projects/context/packs'
import type { Coordination } from '../../../coordination/coordination'
import { baseAnswer, pathsOf, type Session, titleOf } from '../../../coordination/sessions/session'
import { fullRef } from '../../../coordination/targets'
import type { Places } from '../../../projects/history/places'
import { MAX_WAIT_S } from '../../../landing/progress'
import type { PullRequests } from '../../../landing/pull-requests/pull-requests'
import type { WorktreeLands } from '../../../landing/worktree/worktree-lands'
import type { LiveEdits } from '../../../projects/worktrees/edits/live-edits'
import { keptCopiesOf } from '../../../projects/worktrees/kept-copies'
import type { Retirement } from '../../../projects/worktrees/retirement'
import { beforeSyncRef } from '../../../projects/worktrees/worktree'
import type { Worktrees } from '../../../projects/worktrees/worktrees'
import type { Handover } from '../../../supervision/tasks/handover'
import { defineTool, type Tool } from '../tool'
import { conflictAdvice } from './conflict-advice'
import { nameArgument, pathsArgument, sessionArgument, taskArgument } from './arguments'
import { budgetArgument } from './context'
import { savedWorkAnswer, TAKEN_UP } from './saved-work'

const paths = pathsArgument.optional().describe('Files or folders to change, from the workspace root.')
const claims = pathsArgument.optional().describe('Paths for others to keep out of.')

const ALREADY_BEGUN = 'Your session had begun already, and goes on with its task. Edit in its worktree.'
const BEING_SET_UP =
  'Your worktree is being set up again. Before you build or test, call task_start with the same task and wait_s.'
const MERGED = "The target is merged in, but your task's branch gets that merge only when you call commit_and_land."
const NOT_MERGED_YET =
  " These conflicts are with your task's own branch. Once they are mended, call task_sync with from_target again."
const SEND_RESOLVED =
  'In each hunk, "ours" is the target and "theirs" is your branch. Your base now has the target\'s version of these files, without your changes. ' +
  'Read each, and send all of them to commit_and_land as "changes", each as it should be.'
const NO_WORKTREE =
  "You have no worktree, and the project's own checkout is a person's: do not edit it. To edit files on disk, call " +
  'task_start again with the same task and worktree: true. Otherwise send your edits to commit_and_land as "changes".'

/** A launched model may call task_start from habit, in words of its own. Only another key or branch means other work. */
function isSameWork(launched: Session, taskKey: string | undefined, targetRef: string | undefined): boolean {
  const isOtherKey = taskKey !== undefined && launched.taskKey !== undefined && taskKey !== launched.taskKey
  const targets = Object.values(launched.bases).map(({ ref }) => ref)
  return !isOtherKey && (targetRef === undefined || targets.includes(fullRef(targetRef)))
}

interface TaskServices {
  packs: Packs
  places: Places
  worktrees: Worktrees
  retirement: Retirement
  edits: LiveEdits
  lands: WorktreeLands
  pullRequests: PullRequests
  handover: Handover
}

export function taskTools(
  { tasks, sessions, notices, overlaps, targets }: Coordination,
  services: TaskServices,
): Tool[] {
  const { packs, places, worktrees, retirement, edits, lands, pullRequests, handover } = services
  const start = defineTool({
    name: 'task_start',
    description:
      'Call this before you edit, with worktree: true, unless told that your session has begun. It tells others of your work, and you of theirs. The same task or task_key resumes.',
    toolset: 'swarm',
    effect: 'writes',
    fetches: 'when_stale',
    otherMachines: 'hears',
    input: z.strictObject({
      task: taskArgument.describe('Its first line is the title.'),
      task_key: nameArgument.optional().describe('A ticket id such as BILL-42.'),
      resume: z.boolean().optional().describe("Takes up that key's saved work."),
      paths,
      claims,
      target_ref: nameArgument.optional().describe('The branch to land on.'),
      worktree: z.boolean().optional().describe('Makes a git worktree for you alone.'),
      wait_s: z.number().min(0).optional().describe('For its set-up.'),
      cwd: z.string().min(1).optional().describe('Your folder, if it is a linked worktree.'),
      projects: pathsArgument.optional().describe('Default: those of your paths.'),
      model: nameArgument.optional().describe('The model that you are.'),
      notice_level: noticeLevelSchema.optional().describe('The lowest to send.'),
      budget_bytes: budgetArgument,
    }),
    summarize: ({ task }) => titleOf(task),
    async run(args, { agent, connection, cwd: relayCwd }, call) {
      const { task_key: taskKey, target_ref: targetRef, notice_level: noticeLevel } = args
      const launched = worktrees.launchedSessionOf(agent)
      const begun = launched &&
        isSameWork(launched, taskKey, targetRef) && { task: launched.task, taskKey: launched.taskKey }
      const heir = args.resume && !begun && (await handover.takeUp(taskKey, { agent, connection }, call.cause))
      const taken = heir && { task: heir.task, taskKey: heir.taskKey }
      const request = { ...args, agent, connection, taskKey, targetRef, noticeLevel, ...begun, ...taken }
      const { session, resumed } = await tasks.start(request, call.cause)
      const worktree = await worktrees.open(session, { ...args, relayCwd }, call.cause).catch((error: unknown) => {
        // Without the worktree that it asked for, an agent would go on to edit the main checkout.
        if (!resumed) sessions.end(session, call.cause)
        throw error
      })
      if (worktree?.setup === 'running' && args.wait_s) {
        const waited = call.waitFor('the set-up of its worktree')
        await within(worktrees.setUps.ready(worktree), Math.min(args.wait_s, MAX_WAIT_S) * 1000, call.signal)
        waited()
      }
      if (worktree) worktrees.setUps.share(worktree)
      if (worktree && (resumed || worktree.folder === undefined)) await edits.refresh(session)
      const { path, port, setup } = (worktree && worktrees.records.current(worktree)) ?? {}
      const subject = { agent, session: sessions.current(session), isUnasked: true }
      const { pack, carried } = await packs.build(subject, args.budget_bytes)
      return {
        session: session.id,
        data: {
          session: session.id,
          ...(resumed && { resumed }),
          base: baseAnswer(sessions.current(session)),
          ...(worktree && { worktree: path, port, setup }),
          ...(begun && { guidance: ALREADY_BEGUN }),
          ...(!worktree && args.worktree === undefined && { guidance: NO_WORKTREE }),
          ...(taken && worktree && { guidance: TAKEN_UP }),
          ...(!begun && savedWorkAnswer(await handover.legacyFor(session), session)),
          context: pack,
        },
        carried,
      }
    },
  })

  const update = defineTool({
    name: 'task_update',
    description: 'Change your task, paths or claims. A list replaces the old one.',
    toolset: 'swarm',
    effect: 'writes',
    input: z.strictObject({
      task: taskArgument.optional(),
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
      "Move your base, and your worktree with its edits, to the target's head. Conflicts are marked in the files.",
    toolset: 'swarm',
    effect: 'writes',
    fetches: 'always',
    input: z.strictObject({
      from_target: z.boolean().optional().describe('Merge the target into your pull request.'),
      session: sessionArgument,
    }),
    summarize: (args) => (args.from_target ? 'from the target' : ''),
    async run(args, caller, call) {
      const session = sessions.required(caller, args.session)
      const bases = await pullRequests.basesFor(session, await tasks.heads(session.targetRef))
      await edits.refresh(session)
      const beforeSync = sessions.current(session)
      const passed = await notices.landsSince(beforeSync, beforeSync.bases)
      const older = new Set(keptCopiesOf(worktrees.of(session)).map((copy) => copy.ref))
      const moved = await lands.sync(session, bases, call.cause)
      const toMerge = args.from_target ? await pullRequests.targetsFor(sessions.current(session)) : undefined
      const wantsMerge = toMerge !== undefined && Object.keys(toMerge.heads).length > 0
      const movedTo = JSON.stringify(sessions.current(session).bases)
      const merged =
        wantsMerge && moved.conflicts.length === 0
          ? await lands.sync(session, toMerge.heads, call.cause, toMerge)
          : undefined
      const fresh = (merged ?? moved).conflicts
      const unmended = (await lands.unmended(session)).filter((old) => !fresh.some(({ path }) => path === old.path))
      const [conflicts, joined] = [
        [...fresh, ...unmended],
        [...moved.joined, ...(merged?.joined ?? [])],
      ]
      const hasMerged = movedTo !== JSON.stringify(sessions.current(session).bases)
      const kept = keptCopiesOf(worktrees.of(session)).filter((copy) => !older.has(copy.ref))
      const refs = kept.length > 0 ? kept.map((copy) => copy.ref) : [beforeSyncRef(session.id)]
      const guidance =
        'Mend these files in your worktree, then land. Between the markers, "ours" is the target and "theirs" is your edit. ' +
        "A binary file cannot be marked, so the target's version has replaced yours. " +
        `Your files as they were are in ${refs.join(' and ')}. "git restore --source REF FILE" brings one back.` +
        conflictAdvice(conflicts)
      const data = {
        base: baseAnswer(sessions.current(session)),
        conflicts,
        ...(joined.length > 0 && { merged_structurally: joined }),
        ...(worktrees.of(session)?.setup === 'running' && { setup: 'running', guidance: BEING_SET_UP }),
        ...(hasMerged && { guidance: MERGED }),
        ...(conflicts.length > 0 && {
          guidance: (worktrees.of(session) ? guidance : SEND_RESOLVED) + (wantsMerge && !merged ? NOT_MERGED_YET : ''),
        }),
        ...(kept.length > 0 && { kept }),
      }
      return { session: session.id, data, passed }
    },
  })

  const list = defineTool({
    name: 'overlaps',
    description: 'List all work that overlaps yours now.',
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
    description: 'End your session without landing. Unlanded edits are saved.',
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
