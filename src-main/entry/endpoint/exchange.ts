import type { JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js'
import { Signal } from '@shared/signal'
import type { Journal } from '../../base/calls/journal'
import type { LiveCall } from '../../base/calls/live-call'
import { SetMap } from '../../coordination/overlaps/set-map'
import type { Outgoing, Invocation } from '../tools/invocation'
import type { Reply } from './reply'
import type { Sender } from './sender'

// Most calls have answered by then, and need no stream.
const STREAM_AFTER_MS = 2000
const FIRST_PROGRESS_MS = 250
const PROGRESS_EVERY_MS = 1000

/** One JSON-RPC request until its answer: its frames in the journal, its progress, and its cancelling. */
export class Exchange {
  /** Resolves when the request has ended, and so has its call, which may last longer. */
  readonly settled: Promise<void>
  /** The request's own frame, held back until it is known whether it becomes a call. */
  #unrecorded: string | undefined
  #invocation: Invocation | undefined
  #sendable: Outgoing | undefined
  #timer: NodeJS.Timeout | undefined
  #ended = false
  #settle: (callEnded?: Promise<void>) => void = () => {}

  constructor(
    readonly request: JSONRPCRequest,
    text: string,
    readonly sender: Sender,
    private readonly way: ExchangeWay,
  ) {
    this.settled = new Promise((resolve) => (this.#settle = resolve))
    this.#unrecorded = text
  }

  /** Resolves with the result to answer with, or with nothing if the client has cancelled. */
  async follow(invoke: () => Invocation): Promise<Outgoing | undefined> {
    if (this.#ended) return undefined
    const invocation = (this.#invocation = invoke())
    this.#recordRequest()
    const afterMs = this.request.params?._meta?.progressToken === undefined ? STREAM_AFTER_MS : FIRST_PROGRESS_MS
    this.#timer = setTimeout(() => this.#showProgress(invocation.call, 1), afterMs)
    this.#sendable = await invocation.sendable
    return this.#sendable
  }

  /** `isResult` is false for a JSON-RPC error, which carries no notices. */
  answer(json: string, isResult: boolean, status?: number): void {
    if (!this.#end()) return
    this.#record('out', this.request.method, json, status !== undefined && status >= 400 ? status : undefined)
    const sendable = this.#sendable
    const carriesResult = isResult || this.request.method !== 'tools/call'
    this.way.reply.answer(json, sendable && carriesResult ? () => sendable.delivered() : undefined, status)
  }

  cancel(why: string): void {
    if (!this.#end()) return
    this.#invocation?.abandon(why)
    this.way.reply.leaveOut()
  }

  #end(): boolean {
    if (this.#ended) return false
    this.#ended = true
    clearTimeout(this.#timer)
    this.#recordRequest()
    this.way.onEnd(this)
    this.#settle(this.#invocation?.call.ended)
    return true
  }

  #showProgress(call: LiveCall, progress: number): void {
    this.way.reply.beginStream()
    const progressToken = this.request.params?._meta?.progressToken
    if (progressToken === undefined) return
    const params = { progressToken, progress, message: progressMessage(call) }
    const method = 'notifications/progress'
    const json = JSON.stringify({ jsonrpc: '2.0', method, params })
    if (this.way.reply.notify(json)) this.#record('out', method, json)
    this.#timer = setTimeout(() => this.#showProgress(call, progress + 1), PROGRESS_EVERY_MS)
  }

  #recordRequest(): void {
    if (this.#unrecorded !== undefined) this.#record('in', this.request.method, this.#unrecorded)
    this.#unrecorded = undefined
  }

  #record(direction: 'in' | 'out', method: string, text: string, refused?: number): void {
    const { agent, connection } = this.sender
    this.way.journal.record({ direction, agent: agent.name, connection, method, refused, text }, this.#invocation?.call)
  }
}

interface ExchangeWay {
  reply: Reply
  journal: Journal
  onEnd: (exchange: Exchange) => void
}

function progressMessage(call: LiveCall): string {
  if (call.row.waiting_for !== undefined) return `Waiting for ${call.row.waiting_for}`
  const { done, total } = call.progress()
  const running = `Running for ${Math.round((Date.now() - call.row.started_at) / 1000)} s`
  return total > 1 ? `${running}, ${done} of ${total} projects done` : running
}

/** The requests that have had no answer yet, by agent. */
export class OpenExchanges {
  readonly emptied = new Signal()
  readonly #byAgent = new SetMap<string, Exchange>()

  get isEmpty(): boolean {
    return this.#byAgent.size === 0
  }

  add(exchange: Exchange): void {
    this.#byAgent.add(exchange.sender.agent.name, exchange)
  }

  readonly remove = (exchange: Exchange): void => {
    this.#byAgent.delete(exchange.sender.agent.name, exchange)
    if (this.isEmpty) this.emptied.emit()
  }

  /** The open requests of the sender's agent on the sender's connection. */
  of({ agent, connection }: Sender): Exchange[] {
    return [...this.#byAgent.get(agent.name)].filter(({ sender }) => sender.connection === connection)
  }
}
