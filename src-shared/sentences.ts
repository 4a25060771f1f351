import type { RevertPreview } from './api/gates'
import type { Outcome, WaitReason } from './changesets'
import { CHECKOUT, HOST, OPERATOR } from './events'
import type { Notice } from './notices'
import type { Need, Permission } from './steering'

export function shortCommit(commit: string): string {
  return commit.slice(0, 8)
}

/** An actor as the subject of a sentence that the operator reads. */
export function actorName(actor: string): string {
  if (actor === OPERATOR) return 'the operator'
  if (actor === HOST) return 'Swarmdeck'
  return actor === CHECKOUT ? 'your checkout' : actor
}

/** "a.ts", or "a.ts and 2 more". */
export function firstAndRest(names: readonly string[]): string {
  return names.length > 1 ? `${names[0]} and ${names.length - 1} more` : (names[0] ?? '')
}

/** A title after its task key, unless the title has the key already. */
export function keyedTitle({ title, task_key }: { title: string; task_key?: string }): string {
  const isNamed = !task_key || ` ${title.replace(/[[\]():,]/g, ' ')} `.includes(` ${task_key} `)
  return isNamed ? title : `${task_key}: ${title}`
}

/** "line 3", "lines 3–5, 9". */
export function lineRanges(lines: NonNullable<Notice['lines']>): string {
  const ranges = lines.map(({ from, to }) => (to > from ? `${from}–${to}` : `${from}`)).join(', ')
  return `${/\D/.test(ranges) ? 'lines' : 'line'} ${ranges}`
}

/** What a notice says of the other side, such as "eli has the same task, BILL-42". */
export function noticeClause(notice: Notice): string {
  const { level, agent, by, commit, count, lines, via, untrusted } = notice
  const who = agent === undefined ? 'someone' : actorName(agent)
  const path = untrusted.other_path ?? untrusted.path ?? 'the same files'
  const task = untrusted.task_key === undefined ? 'the same task' : `the same task, ${untrusted.task_key}`
  if (notice.ended)
    return `${who} had work ${level === 'possible_duplicate' ? `on ${task}` : `in ${path}`}; it has ended`
  if (count !== undefined && level === 'landed') return `${count} commits changed ${path}`
  if (count !== undefined)
    return `${count} sessions ${level === 'possible_duplicate' ? `have ${task}` : `are in ${path}`}`
  if (via) return `${who} is working on ${path}, a related file`
  switch (level) {
    case 'message':
      return `${agent === undefined ? '' : `${who} wrote: `}${untrusted.text ?? ''}`
    case 'conflict':
      return `${who} has edits that would conflict in ${path}${lines?.length ? `, ${lineRanges(lines)}` : ''}`
    case 'breaks':
      return notice.changed_by === 'me'
        ? `${who} ${commit ? 'landed' : 'has'} a new use of ${untrusted.name} in ${path}, which this work removes or changes`
        : `${who} ${commit ? 'has removed or changed' : 'is removing or changing'} ${untrusted.name} in ${path}, which this work uses`
    case 'same_number':
      return `${who} ${commit ? 'landed' : 'is adding'} ${path}, with the same number as ${untrusted.path}`
    case 'landed':
      if (by === 'task_key') return `${who} has already landed ${task}`
      if (agent === undefined && commit !== undefined) return `commit ${shortCommit(commit)} changed ${path}`
      return `${who} landed a change to ${path}`
    case 'possible_duplicate':
      return `${who} ${by === 'similar' ? 'describes much the same task' : `has ${task}`}${untrusted.path ? `, and is also in ${path}` : ''}`
    case 'claimed':
      return `${who} has claimed ${path}`
    case 'same_file':
      return agent === CHECKOUT ? `${who} has uncommitted edits to ${path}` : `${who} is also working on ${path}`
    case 'near':
      return `${who} is working nearby, on ${path}`
  }
}

const WAITS: Record<WaitReason, string> = {
  checks: 'its checks',
  review: 'a review',
  checkout: 'the checkout',
  pause: 'you to resume',
  trust: 'you to trust swarmdeck.yaml',
}

export interface ChangesetStanding extends Omit<Outcome, 'conflicts'> {
  agent: string
  target_ref?: string
  conflicts?: readonly { path: string }[]
  forced?: { by: string }
}

/** Where a changeset stands and why, such as "dee was stopped: eli has the same task, BILL-42". */
export function changesetSentence(changeset: ChangesetStanding): string {
  const { agent, status, target_ref, by, reason, forced } = changeset
  const its = `${agent}’s changeset`
  const target = target_ref?.replace(/^refs\/heads\//, '') ?? 'its target'
  const because = (cause: string | undefined): string => (cause ? `: ${cause}` : '')
  switch (status) {
    case 'queued':
      return `${its} is about to land on ${target}`
    case 'landed':
      return `${agent} landed on ${target}${forced ? `, forced by ${actorName(forced.by)}` : ''}`
    case 'stopped': {
      const { stopped_by = [] } = changeset
      const [first, ...rest] = stopped_by.filter(({ ended }) => !ended)
      if (!first && stopped_by[0])
        return `${agent} was stopped by work of ${actorName(stopped_by[0].agent ?? 'another agent')} that has ended since; it still needs force`
      return `${agent} was stopped${because(first && noticeClause(first))}${rest.length > 0 ? ` (and ${rest.length} more)` : ''}`
    }
    case 'waiting': {
      const { waiting_for } = changeset
      const more = waiting_for === 'checks' ? undefined : reason
      return `${its} is waiting${waiting_for ? ` for ${WAITS[waiting_for]}` : ''}${because(more)}`
    }
    case 'conflict': {
      const paths = firstAndRest(changeset.conflicts?.map(({ path }) => path) ?? [])
      return `${its} conflicts with ${target}${paths && ` in ${paths}`}`
    }
    case 'failed_checks': {
      const failed = changeset.checks?.filter(({ passed }) => !passed) ?? []
      const names = failed.map(({ name }) => name).join(', ')
      if (failed.length > 0 && failed.every(({ cancelled }) => cancelled))
        return `${its} has not landed: its check ${names} was cancelled`
      return `${its} failed its checks${because(names)}`
    }
    case 'failed':
      return `${its} could not land${because(changeset.error?.message)}`
    case 'superseded':
      return `${its} was superseded by newer work`
    default:
      return `${its} was ${status}${by ? ` by ${actorName(by)}` : ''}${because(reason)}`
  }
}

/** Why a changeset cannot be reverted with the rest, if anything stands in the way. */
export function revertObstacle({ obstacle, conflicts }: RevertPreview['changesets'][number]): string | undefined {
  if (obstacle === 'conflict') return `later work has changed the same lines of ${firstAndRest(conflicts)}`
  if (obstacle === 'undone') return 'the branch no longer has its changes'
  return obstacle && 'it landed on another branch than the rest'
}

const NEEDS: Record<Need, string> = {
  permission: 'asks for permission',
  question: 'waits for input',
  api_error: 'was stopped by an API error',
  usage_limit: 'has reached a usage limit',
  unlanded: 'has stopped without landing',
  wake_limit: 'has unread messages, and is no longer woken',
  resume: 'was interrupted when the host ended',
  budget: 'was halted by a budget',
}

export function needSentence(need: Need, agent = 'An agent'): string {
  return `${agent} ${NEEDS[need]}`
}

/** Such as "ada asks to run a command". */
export function permissionSentence({ agent, tool, command, diff }: Permission): string {
  if (command !== undefined) return `${agent} asks to run a command`
  return diff === undefined ? `${agent} asks to use ${tool}` : `${agent} asks to make an edit`
}
