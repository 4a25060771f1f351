import type { z } from 'zod'
import type { Cause } from '../events'

/** One method of the operator API. A command changes something and is journalled; a query is neither. */
export interface Method<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  kind: 'query' | 'command'
  input: Input
  output: Output
}

export function query<I extends z.ZodType, O extends z.ZodType>(input: I, output: O): Method<I, O> {
  return { kind: 'query', input, output }
}

export function command<I extends z.ZodType, O extends z.ZodType>(input: I, output: O): Method<I, O> {
  return { kind: 'command', input, output }
}

export interface OperatorRequest {
  cause: Cause
  signal: AbortSignal
}

/** What the host must provide for a group of methods. */
export type HandlersOf<Group extends Record<string, Method>> = {
  [Name in keyof Group]: (
    input: z.output<Group[Name]['input']>,
    request: OperatorRequest,
  ) => z.output<Group[Name]['output']> | Promise<z.output<Group[Name]['output']>>
}
