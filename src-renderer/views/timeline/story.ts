import type { EventData, Happening, HappeningOf } from '@shared/event-kinds'
import { CHECKOUT } from '@shared/events'
import { actorName, changesetSentence, firstAndRest, noticeClause } from '@shared/sentences'
import { endsSession, statusTaken } from '@shared/timeline/moment'
import { stateLabel, type Tone, toneOf } from '../../ui/badge'
import { laneOf } from './lanes'

// These kinds only tell views to ask again, and would crowd out what happened.
const BOOKKEEPING: (keyof EventData)[] = [
  'attention.changed',
  'attention.looked',
  'branch.checked',
  'overlap.changed',
  'sync.changed',
  'task.changed',
  'worktree.measured',
  'launch.reported',
  'usage.changed',
]

export function isWorthTelling({ kind }: { kind: string }): boolean {
  return !BOOKKEEPING.some((each) => each === kind)
}

function changesetStory(happening: HappeningOf<'changeset'>, agent: string, actor: string): string {
  const { verb, data } = happening
  if (verb === 'queued') return `${agent} sent “${data.title}”`
  if (verb === 'landed') return `${agent} landed “${data.title}”`
  if (verb === 'forced') return `${actor} forced “${data.title}”${data.reason ? `: ${data.reason}` : ''}`
  if (verb === 'approved') return `${actor} approved “${data.title}”`
  if (verb === 'commented') return `${actor} commented on “${data.title}”`
  const conflicts = data.conflicts?.map((path) => ({ path }))
  return changesetSentence({ ...data, agent, status: verb, conflicts })
}

function permissionStory({ verb, data }: HappeningOf<'permission'>, agent: string, actor: string): string {
  if ('rule' in data) return `${actor} ${verb === 'remembered' ? 'now allows' : 'no longer allows'} ${data.rule}`
  if (verb === 'asked') return `${agent} asked for permission: ${data.summary}`
  if (verb === 'closed') return `${agent}’s request ended in its terminal: ${data.summary}`
  return `${actor} ${verb} ${agent}’s request: ${data.summary}`
}

/** An event in a sentence. A kind that has no sentence is named. */
export function storyOf(happening: Happening): string {
  const [actor, agent] = [actorName(happening.actor), actorName(laneOf(happening))]
  if (happening.subject === 'changeset') return changesetStory(happening, agent, actor)
  if (happening.subject === 'permission') return permissionStory(happening, agent, actor)
  const { kind, subject, verb, data } = happening
  if (subject === 'tool' && verb === 'edited') return `${agent} edited ${firstAndRest(data.paths)}`
  if (subject === 'tool') return `${agent} ran ${data.failed ? 'a command that failed: ' : ''}${data.command}`
  if (subject === 'command') {
    const call = `${data.tool}${data.summary && `: ${data.summary}`}`
    return verb === 'ran'
      ? `${agent} ran ${call}`
      : `A call by ${agent} ${verb === 'failed' ? verb : 'was cancelled'}, ${call}`
  }
  if (subject === 'session' && data.agent === CHECKOUT) {
    if (endsSession(happening)) return 'Your checkout has no more uncommitted edits'
    return `Your checkout has uncommitted edits to ${firstAndRest(data.changed)}`
  }
  if (subject === 'notice') return `${agent} was told: ${noticeClause(data.notice)}`
  const text = ('text' in data && data.text) || ''
  if (subject === 'message') {
    const to = firstAndRest(data.to)
    return data.changeset ? `${to} got a message: ${text}` : `${actor} wrote to ${to}: ${text}`
  }
  if (subject === 'check') {
    const what = { started: 'began', passed: 'passed', failed: 'failed', cancelled: 'was cancelled' }[verb]
    return `The check ${data.name} ${what} on ${data.ref}`
  }
  if (subject === 'branch' && verb.startsWith('turned')) return `${data.ref} ${verb.replace('_', ' ')}`
  if (subject === 'task' && 'title' in data) return `Task “${data.title}”: ${stateLabel(verb)}`
  if (subject === 'automation' && verb !== 'started' && verb !== 'ran')
    return `${actor} ${verb} the automation “${data.title}”`
  const title = 'title' in data ? data.title : ''
  const sentences: Record<string, string | undefined> = {
    'session.started': `${agent} started “${title}”`,
    'session.updated': `${agent}’s session “${title}” was updated`,
    'session.synced': `${agent} caught up with its target`,
    'session.ended': `${agent} finished “${title}”`,
    'session.expired': `${agent}’s session “${title}” expired`,
    'agent.added': `${agent} was added`,
    'agent.connected': `${agent} connected`,
    'agent.stopped': `${actor} stopped ${agent}`,
    'agent.revoked': `${actor} revoked ${agent}`,
    'edits.changed': laneOf(happening) === CHECKOUT ? 'You edited files in your checkout' : `${agent} edited its files`,
    'worktree.made': `${agent} was given a worktree`,
    'worktree.adopted': `${agent} brought its own worktree`,
    'worktree.set_up': `${agent}’s worktree was set up`,
    'worktree.setup_failed': `The set-up of ${agent}’s worktree failed`,
    'worktree.saved': `${agent}’s unlanded edits were saved`,
    'worktree.restored': `${agent}’s saved edits were restored`,
    'worktree.run_started': `${actor} started the run command in ${agent}’s worktree`,
    'worktree.run_ended': `The run command in ${agent}’s worktree ended`,
    'worktree.removed': `${agent}’s worktree was removed`,
    'settings.changed': 'swarmdeck.yaml changed',
    'settings.trusted': `${actor} trusted swarmdeck.yaml`,
    'sync.failed': 'A remote could not be synced',
    'turn.woken': `${agent} was woken`,
    'turn.continued': `${agent} was told to go on`,
    'launch.working': `${agent}’s program is at work`,
    'launch.idle': `${agent}’s program is idle`,
    'launch.starting': `${agent}’s program is starting`,
    'launch.waiting': `${agent} waits for the operator`,
    'launch.exited': `${agent}’s program exited`,
    'question.asked': `${agent} asked: ${text}`,
    'question.answered': `${actor} answered ${agent}: ${text}`,
    'question.closed': `${agent}’s question was closed with no answer`,
    'budget.spent': text,
    'budget.extended': `${actor} extended the budget of “${text}”`,
    'pull_request.open': `The pull request of “${title}” was opened`,
    'pull_request.changed': `The pull request of “${title}” has news`,
    'pull_request.merged': `The pull request of “${title}” was merged`,
    'pull_request.closed': `The pull request of “${title}” was closed`,
    'automation.started': `The automation “${title}” began a run`,
    'automation.ran': `The automation “${title}” ended a run`,
    'pause.began': `${actor} paused everything`,
    'pause.ended': `${actor} resumed everything`,
  } satisfies Partial<Record<keyof EventData, string>>
  return (
    (subject !== 'unknown' && sentences[kind]) || `${agent}: ${kind.replace(/[._]/g, ' ')}${title && `, “${title}”`}`
  )
}

export function toneOfHappening(happening: Happening): Tone {
  const { kind, subject } = happening
  const status = statusTaken(happening)
  if (status) return toneOf(status)
  if (kind === 'branch.turned_red' || kind === 'check.failed' || kind === 'command.failed') return 'danger'
  if (kind === 'branch.turned_green') return 'ok'
  if (subject === 'notice' || subject === 'message') return 'info'
  return kind === 'launch.waiting' ||
    kind === 'permission.asked' ||
    kind === 'pause.began' ||
    kind === 'command.cancelled'
    ? 'warn'
    : 'neutral'
}
