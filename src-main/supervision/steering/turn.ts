import type { Need } from '@shared/steering'
import type { Activity } from '@shared/terminals'
import type { Waking } from '../programs/adapter'
import type { AgentEvent } from '../programs/vocabulary'
import { summaryOf } from './tool-use'

/** Where an agent's turn stands, by its program's own events. */
export interface Turn {
  phase: 'working' | 'idle' | 'api_error' | 'usage_limit'
  evidence: string
  at: number
  /** It was interrupted, or it failed. */
  wasCutShort?: boolean
}

/** The turn after an event, or nothing if the event says nothing about it. */
export function turnAfter(event: AgentEvent, at: number): Turn | undefined {
  switch (event.kind) {
    case 'turn_started':
      return { phase: 'working', evidence: 'Its turn began', at }
    case 'before_tool':
    case 'permission_asked':
    case 'after_tool':
      return { phase: 'working', evidence: summaryOf(event.tool), at }
    case 'turn_ended':
      return { phase: 'idle', evidence: 'Its turn ended', at }
    case 'interrupted':
      return { phase: 'idle', evidence: 'Its turn was interrupted', at, wasCutShort: true }
    case 'turn_failed':
      return { phase: event.cause, evidence: event.text.slice(0, 500), at, wasCutShort: true }
    default:
      return undefined
  }
}

/** A command only queues its text, and a program holds its queue back after a turn that was cut short. */
export function wakingAfter(turn: Turn | undefined, waking: Waking): Waking {
  return waking.by === 'command' && turn?.wasCutShort ? { by: 'paste' } : waking
}

/** Why the host has stopped nudging an agent. */
export interface Impasse {
  need: Extract<Need, 'unlanded' | 'wake_limit'>
  evidence: string
}

/** All that is known of an agent at one moment. */
export interface Signs {
  turn?: Turn
  /** Its oldest request that waits for the operator. */
  permission?: { summary: string; asked_at: number }
  /** The question of a dialog that has settled on its screen. */
  dialog?: string
  /** What its screen alone says. */
  screen?: Activity
  impasse?: Impasse
}

export interface Status extends Activity {
  need?: Need
}

// Escape ends a turn with no event in some programs, but stops their spinner. An event this recent outweighs that.
const EVENT_HOLDS_MS = 10_000

/** The program's own events come first. Its screen fills in only what they do not report. */
export function statusOf({ turn, permission, dialog, screen, impasse }: Signs, now: number): Status | undefined {
  if (permission)
    return {
      state: 'waiting',
      need: 'permission',
      evidence: `Asks permission: ${permission.summary}`,
      at: permission.asked_at,
    }
  if (turn?.phase === 'api_error' || turn?.phase === 'usage_limit')
    return { state: 'waiting', need: turn.phase, evidence: turn.evidence, at: turn.at }
  if (dialog !== undefined)
    return { state: 'waiting', need: 'question', evidence: `Asks “${dialog}”`, at: screen?.at ?? now }
  if (!turn) return screen?.state === 'waiting' ? { ...screen, need: 'question' } : screen
  const { evidence, at } = turn
  if (turn.phase === 'idle') return impasse ? { state: 'waiting', ...impasse, at } : { state: 'idle', evidence, at }
  if (screen?.state === 'idle' && now - at >= EVENT_HOLDS_MS)
    return impasse ? { state: 'waiting', ...impasse, at } : screen
  return { state: 'working', evidence, at }
}
