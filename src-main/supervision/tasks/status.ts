import type { ChangesetView } from '@shared/changesets'
import { OPERATOR } from '@shared/events'
import type { LaunchView } from '@shared/launches'
import type { PullRequestView } from '@shared/pull-requests'
import { commentersOf } from '@shared/reviews'
import { changesetSentence, permissionSentence } from '@shared/sentences'
import type { Permission } from '@shared/steering'
import { hasEnded, type Standing, type TaskAction, type TaskNeed, type TaskRow, type TaskStatus } from '@shared/tasks'
import { whenOver, whileOpen } from './pull-request-status'

/** Something outside a task's own work that waits for the operator. */
export interface Hold {
  need: 'question' | 'budget'
  why: string
  at: number
}

export interface SessionFact {
  agent: string
  /** `unattended`: it is live, but its agent has gone. `saving`: its agent has gone, and what it left is not known yet. */
  state: 'attended' | 'unattended' | 'saving' | 'ended'
  /** The files that it has changed, which have not landed and which no later session has taken up. */
  unlanded: readonly string[]
  /** A later session has its work. */
  isTakenUp?: boolean
  /** Its edits stay saved, but the task does without them: they were done anew, or the operator dismissed them. */
  isPassedOver?: boolean
}

export interface LaunchFact extends Pick<LaunchView, 'state' | 'evidence' | 'need' | 'outcome'> {
  /** Its program has ended, but the launch does not say how yet. */
  isEnding?: boolean
  isStoppedByOperator?: boolean
}

/** All that decides a task's status. Lists are oldest first. */
export interface Facts {
  /** An agent is to be started on it. */
  turn?: 'proposed' | 'wanted'
  /** The tasks that it waits for. */
  before: readonly Pick<TaskRow, 'task' | 'title' | 'status' | 'stuck_behind'>[]
  cancelledAt?: number
  dismissed?: boolean
  holds: readonly Hold[]
  permission?: Permission
  /** The latest. */
  launch?: LaunchFact
  sessions: readonly SessionFact[]
  changesets: readonly ChangesetView[]
  pullRequests?: readonly PullRequestView[]
}

export type Status = Pick<Standing, 'status' | 'why' | 'need' | 'stuck_behind' | 'changeset'>
type Rule = (facts: Facts) => Status | undefined

/** Why a changeset is discarded together with its task. Its commit stays pinned. */
export const TASK_CANCELLED = 'Its task was cancelled.'

const HELD_BACK = ['stopped', 'conflict', 'failed_checks', 'failed']
const DECISIONS: Partial<Record<ChangesetView['status'], TaskNeed>> = { stopped: 'stop', conflict: 'conflict' }
const ENDINGS: Partial<Record<TaskStatus, string>> = {
  unlanded: 'was left unlanded',
  failed: 'has failed',
  no_change: 'ended without a change',
  cancelled: 'was cancelled',
}

const sentence = (text: string): string => (/[.?!]”?$/.test(text) ? text : `${text}.`)
const hasLanded = ({ status }: ChangesetView): boolean => status === 'landed'
const isHeldBack = ({ status }: ChangesetView): boolean => HELD_BACK.includes(status)
const isCommented = (one: ChangesetView): boolean => one.waiting_for === 'review' && commentersOf(one).length > 0
const agentOn = ({ sessions }: Facts): string | undefined =>
  sessions.findLast(({ state }) => state === 'attended')?.agent

function about(changeset: ChangesetView): Pick<Status, 'why' | 'changeset'> {
  return { why: sentence(changesetSentence(changeset)), changeset: changeset.changeset }
}

function hasWork({ sessions, changesets }: Facts): boolean {
  return sessions.some(({ unlanded }) => unlanded.length > 0) || changesets.some(isHeldBack)
}

const cancelled: Rule = (facts) => {
  const { cancelledAt, changesets } = facts
  if (cancelledAt === undefined) return undefined
  if (hasWork(facts)) return { status: 'cancelled', why: 'The operator cancelled it. Its edits are saved.' }
  // The forge may merge what the operator has given up here.
  if (facts.pullRequests?.some(({ state, closed_at = 0 }) => state === 'merged' && closed_at >= cancelledAt))
    return undefined
  // A land that is moving its branch cannot be called back.
  if (changesets.some((one) => hasLanded(one) && one.updated_at >= cancelledAt)) return undefined
  const saved =
    changesets.at(-1)?.reason === TASK_CANCELLED ? ' Its changeset is saved, for an agent that continues.' : ''
  return { status: 'cancelled', why: `The operator cancelled it.${saved}` }
}

const held: Rule = (facts) => {
  const { holds, permission, changesets } = facts
  // Work that has all landed since waits for nothing.
  const isOvertaken = ({ at }: Hold): boolean =>
    changesets.some((one) => hasLanded(one) && one.updated_at >= at) &&
    statusOf({ ...facts, holds: [] }).status === 'landed'
  const hold = holds.find((one) => !isOvertaken(one))
  if (hold) return { status: 'needs_you', need: hold.need, why: hold.why }
  return permission && { status: 'needs_you', need: 'permission', why: sentence(permissionSentence(permission)) }
}

const notStarted: Rule = ({ turn, before, launch }) => {
  if (turn === 'proposed') return { status: 'proposed', why: 'An agent proposed it, and it has not been started.' }
  if (turn === undefined && launch?.state !== 'queued') return undefined
  const awaited = turn ? before.filter(({ status }) => status !== 'landed') : []
  const stuck = awaited.find(({ status }) => hasEnded(status)) ?? awaited.find((one) => one.stuck_behind)
  if (stuck) {
    const why = `It comes after “${stuck.title}”, which ${ENDINGS[stuck.status] ?? 'is stuck behind another task'}.`
    return { status: 'blocked', why, stuck_behind: stuck.stuck_behind ?? stuck.task }
  }
  const [first, ...rest] = awaited
  if (!first)
    return {
      status: 'queued',
      why: "It starts when a place is free, unless all is paused or the day's budget is spent.",
    }
  return {
    status: 'blocked',
    why: `It waits for “${first.title}”${rest[0] ? ` and ${rest.length} more` : ''} to land.`,
  }
}

const program: Rule = (facts) => {
  const { launch } = facts
  if (launch?.state === 'starting') return { status: 'working', why: sentence(launch.evidence) }
  if (!launch || launch.state === 'exited' || agentOn(facts) === undefined) return undefined
  if (launch.need === undefined && launch.state !== 'waiting') return undefined
  return {
    status: 'needs_you',
    need: launch.need === 'permission' ? 'permission' : 'agent',
    why: sentence(launch.evidence),
  }
}

const landing: Rule = (facts) => {
  const { launch } = facts
  const isAttended = agentOn(facts) !== undefined
  // Comments give the turn to the agent, until it is seen to rest.
  const isAtWork = isAttended && (launch === undefined || launch.state === 'working')
  const changesets = facts.changesets.filter((one) => !(isAtWork && isCommented(one)))
  const review = changesets.findLast(({ waiting_for }) => waiting_for === 'review')
  if (review) return { status: 'needs_you', need: 'review', ...about(review) }
  const undecided = changesets.findLast(({ status }) => DECISIONS[status])
  // An agent that is seen to work deals with its own stops and conflicts.
  if (undecided && !(isAttended && launch?.state === 'working'))
    return { status: 'needs_you', need: DECISIONS[undecided.status], ...about(undecided) }
  const onItsWay = changesets.findLast(({ status }) => status === 'waiting' || (status === 'queued' && !isAttended))
  return onItsWay && { status: 'waiting', ...about(onItsWay) }
}

const proposing: Rule = (facts) => {
  const { launch, pullRequests = [] } = facts
  if (hasWork(facts) || launch?.state === 'working' || facts.sessions.some(({ state }) => state === 'saving'))
    return undefined
  return whileOpen(pullRequests, agentOn(facts) !== undefined || (launch !== undefined && launch.state !== 'exited'))
}

const working: Rule = (facts) => {
  const { sessions, changesets, launch } = facts
  const [agent, setback] = [agentOn(facts), changesets.findLast(isHeldBack)]
  const commented = changesets.findLast(isCommented)
  if (agent !== undefined && commented)
    return { status: 'working', why: `${agent} has comments to answer.`, changeset: commented.changeset }
  if (agent !== undefined)
    return { status: 'working', why: `${agent} is working on it.`, ...(setback && about(setback)) }
  const isEnding = sessions.some(({ state }) => state === 'saving') || (launch?.isEnding && !changesets.some(hasLanded))
  return isEnding ? { status: 'working', why: 'Its session has ended, and any edits are being saved.' } : undefined
}

/** Its agent has gone, and nothing lands by itself. */
function ended(facts: Facts): Status {
  const { sessions, changesets, launch } = facts
  const exit = launch?.state === 'exited' ? ` ${sentence(launch.evidence)}` : ''
  const [setback, landed, last] = [changesets.findLast(isHeldBack), changesets.findLast(hasLanded), changesets.at(-1)]
  if (setback) return { status: 'unlanded', ...about(setback) }
  const left = sessions.findLast(({ unlanded }) => unlanded.length > 0)
  if (left) {
    const files = left.unlanded.length === 1 ? '1 file' : `${left.unlanded.length} files`
    const refusal = last?.status === 'rejected' || last?.status === 'discarded' ? ` ${about(last).why}` : ''
    return { status: 'unlanded', why: `${left.agent} left edits to ${files} that have not landed.${exit}${refusal}` }
  }
  const { pullRequests = [] } = facts
  if (landed) {
    const { why, changeset } = about(landed)
    const rest = sessions.some(({ isPassedOver }) => isPassedOver) ? ' Other edits did not land, and are saved.' : ''
    const ending = launch?.outcome === 'failed' ? ` Its last agent failed.${exit}` : ''
    const ofForge = whileOpen(pullRequests, true) ?? whenOver(pullRequests)
    return { status: 'landed', why: why + rest + ending, changeset, ...ofForge }
  }
  if (last?.status === 'reverted' || (last?.status === 'discarded' && last.by === OPERATOR))
    return { status: 'cancelled', ...about(last) }
  if (last?.status === 'rejected') return { status: 'failed', ...about(last) }
  if (sessions.at(-1)?.isTakenUp) return { status: 'no_change', why: 'Its work went on in another task.' }
  if (launch?.isStoppedByOperator) return { status: 'cancelled', why: sentence(launch.evidence) }
  if (launch?.state === 'exited' && (launch.outcome !== 'succeeded' || launch.need !== undefined))
    return { status: 'failed', why: `It left no work.${exit}` }
  return {
    status: 'no_change',
    why: `${sessions.at(-1)?.agent ?? 'Its agent'} changed nothing, and nothing landed.${exit}`,
  }
}

/** The first that answers decides. */
const RULES = [cancelled, held, notStarted, program, landing, proposing, working]

/** The one place where a task's status is decided. */
export function statusOf(facts: Facts): Status {
  for (const rule of RULES) {
    const status = rule(facts)
    if (status) return status
  }
  return ended(facts)
}

export function actionsOf(facts: Facts, status: TaskStatus): TaskAction[] {
  if (status === 'proposed' || status === 'blocked') return ['start', 'cancel']
  if (status === 'landed') return []
  const isProposed = status === 'waiting' && facts.pullRequests?.some(({ state }) => state === 'open')
  const offered: [TaskAction, boolean][] = [
    ['land', hasWork(facts) && status !== 'queued' && status !== 'waiting'],
    [
      'continue',
      hasEnded(status) ||
        ((status === 'needs_you' || isProposed === true) && agentOn(facts) === undefined && !facts.turn),
    ],
    ['dismiss', status === 'failed' ? !facts.dismissed : status === 'unlanded' && facts.changesets.some(hasLanded)],
    ['cancel', status !== 'cancelled' && status !== 'no_change'],
  ]
  return offered.flatMap(([action, isOffered]) => (isOffered ? [action] : []))
}
