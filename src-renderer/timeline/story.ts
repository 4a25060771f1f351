import { actorName, changesetSentence, firstAndRest, noticeClause } from '@shared/sentences'
import type { Happening } from '@shared/timeline/happening'
import { type Tone, toneOf } from '../ui/badge'

// These only tell views to ask again, and would crowd out what happened.
const BOOKKEEPING = new Set(['branch.checked', 'overlap.changed', 'sync.changed', 'worktree.measured'])

export function isWorthTelling({ kind }: { kind: string }): boolean {
  return !BOOKKEEPING.has(kind)
}

/** An event in a sentence. One of a kind that has none is still named. */
export function storyOf(happening: Happening): string {
  const { kind, status, notice, reason, name, ref, title = '', to = [], text = '' } = happening
  const [actor, agent] = [actorName(happening.actor), actorName(happening.agent ?? happening.actor)]
  if (status === 'queued') return `${agent} sent “${title}”`
  if (status === 'landed') return `${agent} landed “${title}”`
  if (status)
    return changesetSentence({ ...happening, agent, status, conflicts: happening.conflicts?.map((path) => ({ path })) })
  if (kind === 'message.sent' && happening.changeset) return `${firstAndRest(to)} got a message: ${text}`
  if (notice) return `${agent} was told: ${noticeClause(notice)}`
  const sentences: Record<string, string | undefined> = {
    'session.started': `${agent} started “${title}”`,
    'session.updated': `${agent}’s session “${title}” was updated`,
    'session.synced': `${agent} caught up with its target`,
    'session.ended': `${agent} finished “${title}”`,
    'session.expired': `${agent}’s session “${title}” expired`,
    'changeset.forced': `${actor} forced “${title}”${reason ? `: ${reason}` : ''}`,
    'changeset.approved': `${actor} approved “${title}”`,
    'changeset.commented': `${actor} commented on “${title}”`,
    'check.started': `The check ${name} began on ${ref}`,
    'check.passed': `The check ${name} passed on ${ref}`,
    'check.failed': `The check ${name} failed on ${ref}`,
    'check.cancelled': `The check ${name} was cancelled on ${ref}`,
    'branch.turned_red': `${ref} turned red`,
    'branch.turned_green': `${ref} turned green`,
    'message.sent': `${actor} wrote to ${firstAndRest(to)}: ${text}`,
    'agent.added': `${agent} was added`,
    'agent.connected': `${agent} connected`,
    'agent.stopped': `${actor} stopped ${agent}`,
    'agent.revoked': `${actor} revoked ${agent}`,
    'edits.changed': `${agent} edited its files`,
    'worktree.made': `${agent} was given a worktree`,
    'worktree.adopted': `${agent} brought its own worktree`,
    'worktree.saved': `${agent}’s unlanded edits were saved`,
    'worktree.restored': `${agent}’s saved edits were restored`,
    'worktree.removed': `${agent}’s worktree was removed`,
    'settings.changed': 'swarmdeck.yaml changed',
    'settings.trusted': `${actor} trusted swarmdeck.yaml`,
    'sync.failed': 'A remote could not be synced',
    'launch.starting': `${agent}’s program is starting`,
    'launch.waiting': `${agent} waits for input`,
    'launch.exited': `${agent}’s program exited`,
    'pause.began': `${actor} paused everything`,
    'pause.ended': `${actor} resumed everything`,
  }
  return (
    (Object.hasOwn(sentences, kind) && sentences[kind]) ||
    `${agent}: ${kind.replace(/[._]/g, ' ')}${title && `, “${title}”`}`
  )
}

export function toneOfHappening({ kind, subject, status }: Happening): Tone {
  if (status) return toneOf(status)
  if (kind === 'branch.turned_red' || kind === 'check.failed') return 'danger'
  if (kind === 'branch.turned_green') return 'ok'
  if (subject === 'notice' || subject === 'message') return 'info'
  return kind === 'launch.waiting' || kind === 'pause.began' ? 'warn' : 'neutral'
}
