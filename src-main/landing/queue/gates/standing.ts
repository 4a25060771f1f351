import type { CheckResult } from '@shared/changesets'
import type { Needs } from '../../parts'
import type { Ticket } from '../queue'

// What a changeset shows while it waits for gates.

/** Ends the wait of a changeset with `failed_checks`. */
export type Reject = (ticket: Ticket, checks: CheckResult[]) => void

const REASONS = {
  own: 'Its checks are running.',
  onTop: 'Its checks are running, on top of changesets that are still being checked.',
  behind: 'The changesets ahead of it are being checked.',
}

function show({ life }: Needs<'life'>, { id }: Ticket, reason: string): void {
  life.apply(id, { type: 'set_back', setback: { status: 'waiting', waiting_for: 'checks', reason } })
}

export function showChecking(parts: Needs<'life'>, ticket: Ticket, how: 'own' | 'onTop'): void {
  ticket.stage = 'checking'
  show(parts, ticket, REASONS[how])
}

/** A stop, a conflict and a hold in a checkout stay on show, since their next pass builds on them. */
export function showBehind(parts: Needs<'life'>, ticket: Ticket): void {
  const { status, waiting_for } = ticket.changeset.outcome
  if (status !== 'stopped' && status !== 'conflict' && waiting_for !== 'checkout') show(parts, ticket, REASONS.behind)
}
