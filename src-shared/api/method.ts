import { z } from 'zod'
import type { Subject } from '../event-kinds'
import type { Cause, LoggedEvent } from '../events'

/** What makes a query's answer stale: any event of a subject, any call, or only the events about one item. */
export type Cue = Subject | 'call' | `session ${string}` | `changeset ${string}` | `changesets of ${string}`

/** The cues that an event gives. */
export function cuesOf({ kind, data: { session, changeset, agent } }: LoggedEvent): string[] {
  const cues = [kind.replace(/\..*/, '')]
  if (typeof session === 'string') cues.push(`session ${session}`)
  if (typeof changeset === 'string') cues.push(`changeset ${changeset}`)
  if (cues[0] === 'changeset' && typeof agent === 'string') cues.push(`changesets of ${agent}`)
  return cues
}

export const nothing = z.object({})

/** For a decision that sends a changeset through the queue. `false` answers once it is recorded, not after the pass. */
export const waitOption = { wait: z.boolean().optional() }

/** One method of the operator API. A command changes something and is journalled; a query is neither. */
export interface Method<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  kind: 'query' | 'command'
  input: Input
  output: Output
  cuesFor?: (input: unknown) => Cue[]
}

/** The window asks a query again at each of the cues in `staleOn`. */
export function query<I extends z.ZodType, O extends z.ZodType>(
  input: I,
  output: O,
  staleOn: Cue[] | ((input: z.output<I>) => Cue[]) = [],
): Method<I, O> {
  const cuesFor = (given: unknown): Cue[] => {
    if (Array.isArray(staleOn)) return staleOn
    const parsed = input.safeParse(given)
    return parsed.success ? staleOn(parsed.data) : []
  }
  return { kind: 'query', input, output, cuesFor }
}

export function command<I extends z.ZodType, O extends z.ZodType>(input: I, output: O): Method<I, O> {
  return { kind: 'command', input, output }
}

export interface OperatorRequest {
  cause: Cause
  signal: AbortSignal
}

/** A stream that the host pushes to whoever subscribes. */
export interface Topic<Input extends z.ZodType = z.ZodType, Data extends z.ZodType = z.ZodType> {
  input: Input
  data: Data
}

export function topic<I extends z.ZodType, D extends z.ZodType>(input: I, data: D): Topic<I, D> {
  return { input, data }
}

export interface Subscriber<Data> {
  push(data: Data): void
  /** True while earlier pushes are still on their way. A feed then holds back or skips, and queues nothing. */
  congested(): boolean
  /** Aborted when the subscription ends. */
  signal: AbortSignal
}

/** What the host must provide for a group of topics. */
export type FeedsOf<Group extends Record<string, Topic>> = {
  [Name in keyof Group]: (
    input: z.output<Group[Name]['input']>,
    subscriber: Subscriber<z.output<Group[Name]['data']>>,
  ) => void
}
