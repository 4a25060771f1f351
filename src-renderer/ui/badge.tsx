import type { ReactNode } from 'react'
import './controls.css'

export type Tone = 'neutral' | 'info' | 'ok' | 'warn' | 'danger'

const STATES: Record<Exclude<Tone, 'neutral'>, string[]> = {
  info: ['running', 'working', 'active', 'message'],
  ok: ['ok', 'landed', 'passed', 'completed', 'approved', 'allowed'],
  warn: [
    'waiting',
    'waits_for_input',
    'stopped',
    'partial',
    'paused',
    'restored',
    'stale',
    'same_number',
    'possible_duplicate',
    'claimed',
    'same_file',
    'permission',
    'usage_limit',
    'budget',
    'unlanded',
    'wake_limit',
    'resume',
  ],
  danger: [
    'error',
    'failed',
    'failed_checks',
    'conflict',
    'breaks',
    'interrupted',
    'rejected',
    'refused',
    'revoked',
    'api_error',
  ],
}

/** The one colour that a state of a call, changeset, session or notice has in every view. */
export function toneOf(state: string): Tone {
  return (['info', 'ok', 'warn', 'danger'] as const).find((tone) => STATES[tone].includes(state)) ?? 'neutral'
}

const LABELS: Record<string, string | undefined> = { ok: 'OK', api_error: 'API error', resume: 'Interrupted' }

export function stateLabel(state: string): string {
  return LABELS[state] ?? state.charAt(0).toUpperCase() + state.slice(1).replaceAll('_', ' ')
}

export function Badge(props: { tone?: Tone; title?: string; children: ReactNode }): ReactNode {
  return (
    <span className="badge" data-tone={props.tone ?? 'neutral'} title={props.title}>
      {props.children}
    </span>
  )
}

export function Dot({ tone }: { tone: Tone }): ReactNode {
  return <span className="dot" data-tone={tone} />
}

/** `bare` is for the rows of a list, where a column of pills would shout. */
export function StatusBadge(props: { status: string; tone?: Tone; label?: ReactNode; bare?: boolean }): ReactNode {
  const { status, tone = toneOf(status), label = stateLabel(status), bare } = props
  return (
    <span className={bare ? 'status' : 'badge'} data-tone={tone}>
      <Dot tone={tone} />
      {label}
    </span>
  )
}
