import type { Agents } from '../../base/agents/agents'
import type { Session } from '../../coordination/sessions/session'
import type { Sessions } from '../../coordination/sessions/sessions'
import { type Changeset, changesetView, isOpen } from '../../landing/changesets/changeset'
import type { Changesets } from '../../landing/changesets/changesets'
import { isOnItsWay } from '../../landing/changesets/succession'
import type { WorktreeLands } from '../../landing/worktree/worktree-lands'
import { leftOverIn } from '../../projects/worktrees/left-over'
import type { WorktreeRecords } from '../../projects/worktrees/records'
import type { Worktree } from '../../projects/worktrees/worktree'
import { isStoppedByOperator } from '../launching/launch'
import type { LaunchTable } from '../launching/launch-table'
import { type LaunchFact, type SessionFact, TASK_CANCELLED } from './status'
import type { LaunchNote, Task } from './task'

export interface SessionWork extends SessionFact {
  id: string
  live?: Session
  worktree?: Worktree
}

/** What has been done for a task. Lists are oldest first. */
export interface Work {
  sessions: SessionWork[]
  launches: (LaunchNote & LaunchFact)[]
  changesets: Changeset[]
  /** Those of `changesets` that were held back, and whose work has gone on in a later session. */
  outdated: Changeset[]
}

export interface WorkParts {
  agents: Agents
  sessions: Sessions
  changesets: Changesets
  worktrees: WorktreeRecords
  worktreeLands: WorktreeLands
  launchTable: LaunchTable
}

/** Whether a session that began after this one had ended has landed all of these files. */
function isRedone(id: string, files: readonly string[], changesets: readonly Changeset[], sessions: Sessions): boolean {
  const others = changesets.filter(({ session, outcome }) => outcome.status === 'landed' && session !== id)
  if (others.length === 0) return false
  const endedAt = sessions.find(id)?.ended?.at ?? Infinity
  const later = others.filter(({ session = '' }) => (sessions.find(session)?.startedAt ?? 0) >= endedAt)
  const landed = new Set(later.flatMap((one) => one.files))
  return files.every((file) => landed.has(file))
}

function sessionWork(member: Task['sessions'][number], changesets: Changeset[], parts: WorkParts): SessionWork {
  const { session: id, agent, dismissed } = member
  const [live, worktree] = [parts.sessions.findLive(id), parts.worktrees.get(id)]
  const known = { id, agent, live, worktree }
  if (live?.unattended && parts.worktreeLands.isFollowing(id)) return { ...known, state: 'saving', unlanded: [] }
  if (live) return { ...known, state: live.unattended ? 'unattended' : 'attended', unlanded: live.edited }
  if (worktree && (worktree.restoredAs ?? id) !== id) return { ...known, state: 'ended', unlanded: [], isTakenUp: true }
  const unlanded = worktree ? leftOverIn(worktree) : []
  if (unlanded?.[0] !== undefined && (dismissed || isRedone(id, unlanded, changesets, parts.sessions)))
    return { ...known, state: 'ended', unlanded: [], isPassedOver: true }
  return { ...known, state: unlanded ? 'ended' : 'saving', unlanded: unlanded ?? [] }
}

function isHeldBack(changeset: Changeset): boolean {
  return isOpen(changeset) && !isOnItsWay(changeset)
}

/** Whether another session has since landed every file of a changeset. */
function redoes({ session, outcome, createdAt, files }: Changeset, earlier: Changeset): boolean {
  if (outcome.status !== 'landed' || session === earlier.session || createdAt <= earlier.updatedAt) return false
  const landed = new Set(files)
  return earlier.files.every((file) => landed.has(file))
}

export function workOf(task: Task, parts: WorkParts): Work {
  const launches = task.launches.map((note) => {
    const launch = parts.launchTable.find(note.launch) ?? { ...note, resumable: undefined }
    const isEnding = launch.state !== 'exited' && parts.agents.isGone(launch.agent ?? '')
    return { ...launch, isEnding, isStoppedByOperator: isStoppedByOperator(launch) }
  })
  const changesets = task.sessions
    .flatMap(({ session }) => parts.changesets.ofSession(session))
    .toSorted((a, b) => a.createdAt - b.createdAt)
  const sessions = task.sessions.map((member) => sessionWork(member, changesets, parts))
  const isAttended = sessions.some(({ state }) => state === 'attended')
  const outdated = changesets.filter((one) => {
    if (!isHeldBack(one)) return false
    const isTakenUp = one.source === 'worktree' && sessions.some(({ id, isTakenUp }) => isTakenUp && id === one.session)
    return isTakenUp ? isAttended || one !== changesets.at(-1) : changesets.some((later) => redoes(later, one))
  })
  return { sessions, launches, changesets, outdated }
}

/** The newest session whose agent has gone and left work. */
export function leftBehind({ sessions }: Work): SessionWork | undefined {
  return sessions.findLast(({ state, unlanded }) => state !== 'attended' && unlanded.length > 0)
}

/** Work that was sent with no worktree cannot be restored into one, so the next agent is told where git has it. */
export function heldBackNote({ sessions, changesets, outdated }: Work): string | undefined {
  const isLeft = (one: Changeset): boolean =>
    sessions.some(({ id, state }) => id === one.session && state !== 'attended')
  const wasCancelled = (one: Changeset): boolean =>
    one === changesets.at(-1) && changesetView(one).reason === TASK_CANCELLED
  const notes = changesets
    .filter(
      (one) =>
        (isHeldBack(one) || wasCancelled(one)) && one.source !== 'worktree' && isLeft(one) && !outdated.includes(one),
    )
    .map(({ id, outcome, parts }) => {
      const commands = parts.flatMap(({ project, pin }) => {
        const command = pin && `\`git cherry-pick --no-commit ${pin.from ? `${pin.from}..` : ''}${pin.to}\``
        return command ? [project === '.' ? command : `${command} in the project ${project}`] : []
      })
      const way = commands.length > 0 ? `Bring them into your worktree with ${commands.join(' and ')}` : 'Read them'
      return (
        `An earlier agent sent the changeset ${id} for this task. Its status is ${outcome.status}, and you do not have ` +
        `its changes. ${way}, see why it did not land with changeset_status, and go on from there.`
      )
    })
  return notes.length > 0 ? notes.join('\n') : undefined
}
