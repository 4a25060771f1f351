import { isJsonObject } from '@shared/calls'
import { errorSchema, type ErrorInfo } from '@shared/failure'
import type { Caller } from '../../base/calls/call'
import type { Journal } from '../../base/calls/journal'
import type { LiveCall } from '../../base/calls/live-call'
import { explain } from '../../base/process/internal-error'
import type { Log } from '../../base/process/log'
import { type Framing, runningAnswer } from './call-result'
import { type Result, resultOf } from './result'
import type { Answer, NoticeRider, Riding } from './tool'

// Some clients give up after 60 s.
const PATIENCE_MS = 50_000
const NO_NOTICES: Riding = { notices: [], delivered: () => {} }

/** A result on its way to an agent. */
export interface Outgoing {
  result: Result
  /** Call once the result has been sent whole. */
  delivered(): void
}

export interface Surroundings {
  journal: Journal
  log: Log
  rider: NoticeRider
  /** Keeps what `call_result` needs of an answer that was cut, or came too late for its request. */
  keepFraming(call: string, framing: Framing): void
}

/** A `tool` call gets notices, and answers `running` when it is slow. A JSON-RPC `method` has no place for either. */
export type Way = 'tool' | 'method'

/** Takes one call from its start to its end in the journal, and to the one answer that its request gets. */
export class Invocation {
  /** Resolves with nothing if the client has abandoned the call. */
  readonly sendable: Promise<Outgoing | undefined>
  #patience: NodeJS.Timeout | undefined
  /** Missing once the request has had its answer. */
  #answer: ((sendable?: Outgoing) => void) | undefined

  constructor(
    readonly call: LiveCall,
    private readonly caller: Caller,
    private readonly way: Way,
    private readonly around: Surroundings,
    work: () => Answer | Promise<Answer>,
  ) {
    this.sendable = new Promise((resolve) => (this.#answer = resolve))
    if (way === 'tool' && !caller.replay) this.#patience = setTimeout(() => void this.#answerRunning(), PATIENCE_MS)
    void this.#run(work)
  }

  /** The client has cancelled the call, and wants no result. */
  abandon(why: string): void {
    void this.call.cancel(why)
    this.#takeAnswer()?.()
  }

  async #run(work: () => Answer | Promise<Answer>): Promise<void> {
    const { call } = this
    let given: Answer | undefined
    let answer: Answer
    try {
      if (call.cancellation) throw call.cancellation
      answer = given = await work()
    } catch (error) {
      answer = this.#failure(call.cancellation ?? error)
    }
    answer = withError(answer, call, await call.settle())
    const respond = this.#takeAnswer()
    const riding = respond && this.way === 'tool' ? await this.#ride(given) : NO_NOTICES
    const { data: _data, ...framing } = answer
    let result: Result
    try {
      result = resultOf(answer, riding.notices, call.id)
    } catch (error) {
      answer = this.#failure(error)
      result = resultOf(answer, riding.notices, call.id)
    }
    if (!respond || result.cut) this.around.keepFraming(call.id, framing)
    const error = answer.isError ? errorSchema.safeParse(answer.data.error).data : undefined
    const cancelled = error?.code === 'cancelled' && answer.resultOf === undefined
    call.finish({
      status: cancelled ? 'cancelled' : answer.isError ? 'error' : 'ok',
      error,
      outcome: outcomeOf(answer),
      resultJson: result.wholeJson,
      text: result.text,
    })
    respond?.(
      this.#deliver(result, riding, () => {
        call.markDelivered()
        if (framing.resultOf !== undefined) this.around.journal.markDelivered(framing.resultOf)
      }),
    )
  }

  async #answerRunning(): Promise<void> {
    const respond = this.#takeAnswer()
    const answer = runningAnswer(this.call)
    const riding = await this.#ride(answer)
    respond?.(this.#deliver(resultOf(answer, riding.notices, this.call.id), riding))
  }

  #takeAnswer(): ((sendable?: Outgoing) => void) | undefined {
    const respond = this.#answer
    this.#answer = undefined
    clearTimeout(this.#patience)
    return respond
  }

  /** An answer such as `landed` must get through even when its notices cannot be worked out. They stay unseen. */
  async #ride(answer: Answer | undefined): Promise<Riding> {
    try {
      return await this.around.rider(this.caller, this.call, answer)
    } catch (error) {
      this.around.log.error(`The notices for ${this.call.id} could not be worked out.`, error)
      return NO_NOTICES
    }
  }

  #deliver(result: Result, riding: Riding, heard?: () => void): Outgoing {
    const delivered = (): void => {
      try {
        if (result.hasAllNotices) riding.delivered(result.cut)
        heard?.()
      } catch (error) {
        this.around.log.error(`The delivery of ${this.call.id} could not be recorded.`, error)
      }
    }
    return { result, delivered }
  }

  #failure(error: unknown): Answer {
    return { data: { error: explain(error, this.call.row.tool, this.around.log) }, isError: true }
  }
}

/** Every error has `error`. A cancelled call keeps what it had done, unless the cancel came too late for a land. */
function withError(answer: Answer, call: LiveCall, cancelled: ErrorInfo | undefined): Answer {
  const { data, headline } = answer
  if (cancelled && data.landed !== true) {
    return { ...answer, isError: true, data: { ...data, error: cancelled } }
  }
  if (!answer.isError || isJsonObject(data.error)) return answer
  const code = typeof data.status === 'string' ? data.status : 'failed'
  return { ...answer, data: { ...data, error: { code, message: headline ?? `${call.row.tool} failed.` } } }
}

/** A call in which only some projects failed is no error, but must not read as a plain success. */
export function outcomeOf({ data: { status, summary }, isError }: Answer): string | undefined {
  if (typeof status === 'string') return status
  return !isError && isJsonObject(summary) && summary.failed ? 'partial' : undefined
}
