import {
  type MethodName,
  operatorApi,
  type OperatorTopics,
  operatorTopics,
  type TopicDataOf,
  type TopicName,
} from '@shared/api'
import type { Method, OperatorRequest, Subscriber } from '@shared/api/method'
import { STOP_AT_FIRST_PROBLEM } from '@shared/bounded-json'
import { isJsonObject } from '@shared/calls'
import { OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { z } from 'zod'
import type { CallTable } from '../../base/calls/call-table'
import { type MethodInput, OUTCOMES, type Returned } from './outcomes'

// A command's result is journalled for the record, unless it is longer than this.
const MAX_RESULT_LENGTH = 64 << 10
const MAX_PROBLEMS = 5

type TopicInput<Name extends TopicName> = z.output<OperatorTopics[Name]['input']>

export type Handlers = {
  [Name in MethodName]?: (
    input: MethodInput<Name>,
    request: OperatorRequest,
  ) => Returned<Name> | Promise<Returned<Name>>
}
export type Feeds = {
  [Name in TopicName]?: (input: TopicInput<Name>, subscriber: Subscriber<TopicDataOf<Name>>) => void
}

interface Answered {
  answer: unknown
  outcome?: string
}

interface Checker<T> {
  safeParse(data: unknown, context: z.core.ParseContext<z.core.$ZodIssue>): z.ZodSafeParseResult<T>
}

// Indexed by a type parameter, these tables keep each name together with its own type.
const methods: { [Name in MethodName]: { kind: Method['kind']; input: Checker<MethodInput<Name>> } } = operatorApi
const topics: { [Name in TopicName]: { input: Checker<TopicInput<Name>> } } = operatorTopics

function isMethod(name: string): name is MethodName {
  return Object.hasOwn(operatorApi, name)
}

function isTopic(name: string): name is TopicName {
  return Object.hasOwn(operatorTopics, name)
}

function unknown(name: string): Failure {
  const hint = 'The host may be of another version. Run "swarmdeck stop", and start it again.'
  return new Failure('unknown_method', `This host does not know "${name.slice(0, 100)}".`, { hint })
}

function checked<T>(name: string, checker: Checker<T>, input: unknown): T {
  const result = checker.safeParse(input, STOP_AT_FIRST_PROBLEM)
  if (result.success) return result.data
  const problems = z.prettifyError({ issues: result.error.issues.slice(0, MAX_PROBLEMS) })
  throw new Failure('invalid_input', `The input of ${name} is wrong:\n${problems}`)
}

function summaryOf(input: unknown): string {
  const values = isJsonObject(input) ? Object.entries(input) : []
  const words = values.map(([key, value]) => (typeof value === 'boolean' ? `${key}: ${value}` : value))
  return words
    .flat()
    .filter((word) => typeof word === 'string')
    .join(', ')
}

/** Checks what the operator asks, journals the commands, and hands each to its handler. */
export class Dispatcher {
  constructor(
    private readonly handlers: Handlers,
    private readonly feeds: Feeds,
    private readonly calls: CallTable,
  ) {}

  isCommand(name: string): boolean {
    return isMethod(name) && methods[name].kind === 'command'
  }

  async request(name: string, input: unknown, signal: AbortSignal): Promise<unknown> {
    if (!isMethod(name)) throw unknown(name)
    const run = this.#bind(name, input)
    if (!this.isCommand(name)) return (await run({ cause: { actor: OPERATOR }, signal })).answer
    const { answer } = await this.calls.runOwn<Answered>(
      {
        agent: OPERATOR,
        tool: name,
        summary: summaryOf(input),
        arguments: isJsonObject(input) ? input : undefined,
        signal,
        describe: ({ answer: result, outcome }) =>
          isJsonObject(result) && JSON.stringify(result).length <= MAX_RESULT_LENGTH
            ? { result, outcome }
            : { outcome },
      },
      (call) => run({ cause: call.cause, signal: call.signal }),
    )
    return answer
  }

  subscribe(name: string, input: unknown, subscriber: Subscriber<unknown>): void {
    if (!isTopic(name)) throw unknown(name)
    this.#feed(name, input, subscriber)
  }

  #bind<Name extends MethodName>(name: Name, raw: unknown): (request: OperatorRequest) => Promise<Answered> {
    const handler = this.handlers[name]
    if (!handler) throw unknown(name)
    const input = checked(name, methods[name].input, raw)
    return async (request) => {
      const answer = await handler(input, request)
      return { answer: answer ?? {}, outcome: OUTCOMES[name]?.(answer, input) }
    }
  }

  #feed<Name extends TopicName>(name: Name, raw: unknown, subscriber: Subscriber<unknown>): void {
    const feed = this.feeds[name]
    if (!feed) throw unknown(name)
    feed(checked(name, topics[name].input, raw), subscriber)
  }
}
