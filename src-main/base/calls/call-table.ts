import type { CallDetails, CallRow, JsonObject } from '@shared/calls'
import type { ErrorInfo } from '@shared/failure'
import { Signal } from '@shared/signal'
import { explain } from '../process/internal-error'
import type { Log } from '../process/log'
import type { Call } from './call'
import type { Journal } from './journal'
import { type CallKeeper, type CallStart, LiveCall } from './live-call'
import type { Programs } from './programs'

const SHUTTING_DOWN = 'The host is shutting down.'

export interface OwnWork<T> extends Pick<CallStart, 'agent' | 'tool' | 'summary' | 'arguments' | 'causedBy'> {
  /** Cancels the call. */
  signal?: AbortSignal
  /** What the journal shows for a result. With `error`, the call shows as failed; `runOwn` still returns. */
  describe?(result: T): { result?: JsonObject; error?: ErrorInfo; outcome?: string }
}

/** The calls that have not ended. It owns their signals: every cancel goes through here. */
export class CallTable {
  /** Fires whenever a call begins, changes or prints, so a listener only takes note. */
  readonly changed = new Signal<LiveCall>()
  /** Fires once for each call. */
  readonly ended = new Signal<LiveCall>()
  readonly journal: Journal
  readonly #log: Log
  readonly #keeper: CallKeeper
  readonly #live = new Map<string, LiveCall>()
  readonly #byAgent = new Map<string, Set<LiveCall>>()
  #closing = false

  constructor(journal: Journal, programs: Programs, log: Log) {
    this.journal = journal
    this.#log = log
    this.#keeper = {
      changed: (call) => {
        const hasJustEnded = call.end && this.#live.has(call.id)
        if (hasJustEnded) this.#forget(call)
        journal.save(call)
        this.changed.emit(call)
        if (hasJustEnded) this.ended.emit(call)
      },
      active: (call) => this.changed.emit(call),
      recordProgram: async (call) => {
        await journal.ensureStored(call)
        return programs.record()
      },
    }
  }

  /** The caller must `finish` the call. During shutdown the call begins as cancelled. */
  begin(start: CallStart): LiveCall {
    const call = new LiveCall(this.journal.nextSeq(), start, this.#keeper)
    this.#live.set(call.id, call)
    this.#byAgent.set(start.agent, (this.#byAgent.get(start.agent) ?? new Set<LiveCall>()).add(call))
    this.#keeper.changed(call)
    if (this.#closing) void call.cancel(SHUTTING_DOWN)
    return call
  }

  /** Runs the host's own work as a call that the operator can watch and cancel. Returns or throws as `work` does. */
  async runOwn<T>(own: OwnWork<T>, work: (call: Call) => Promise<T>): Promise<T> {
    const { agent, tool, summary, causedBy } = own
    const call = this.begin({ agent, tool, summary, arguments: own.arguments, causedBy })
    const cancel = (): void => void call.cancel('It is no longer needed.')
    const finish = async (failure?: ErrorInfo, result?: JsonObject, outcome?: string): Promise<void> => {
      const cancelled = await call.settle()
      const error = cancelled ?? failure
      const status = cancelled ? 'cancelled' : error ? 'error' : 'ok'
      call.finish({ status, error, outcome, resultJson: result && JSON.stringify(result) })
    }
    own.signal?.addEventListener('abort', cancel)
    if (own.signal?.aborted) cancel()
    try {
      call.signal.throwIfAborted()
      const value = await work(call)
      const described = own.describe?.(value)
      await finish(described?.error, described?.result, described?.outcome)
      return value
    } catch (error) {
      await finish(explain(error, own.tool, this.#log))
      throw error
    } finally {
      own.signal?.removeEventListener('abort', cancel)
    }
  }

  get closing(): boolean {
    return this.#closing
  }

  get liveCount(): number {
    return this.#live.size
  }

  live(id: string): LiveCall | undefined {
    return this.#live.get(id)
  }

  allLive(): LiveCall[] {
    return [...this.#live.values()]
  }

  liveOf(agent: string): ReadonlySet<LiveCall> {
    return this.#byAgent.get(agent) ?? new Set()
  }

  /** A call as it is now, live or in the journal. */
  details(id: string): CallDetails {
    const details = this.journal.details(id)
    const call = this.#live.get(id)
    return call ? { ...details, ...call.row, lines: call.lines() } : details
  }

  /** Resolves when the call has ended. A call that has ended already is left as it is. */
  async cancel(id: string, why: string): Promise<CallRow> {
    const call = this.#live.get(id)
    await call?.cancel(why)
    return call?.row ?? this.journal.row(id)
  }

  /** Resolves to the number of calls, once they have ended. */
  async cancelAllOf(agent: string, why: string): Promise<number> {
    return (await Promise.all([...this.liveOf(agent)].map((call) => call.cancel(why)))).length
  }

  /** Cancels every call, and all that begin from now on. Waits for their rollbacks. */
  async close(): Promise<void> {
    this.#closing = true
    while (this.#live.size > 0) await Promise.all([...this.#live.values()].map((call) => call.cancel(SHUTTING_DOWN)))
  }

  #forget(call: LiveCall): void {
    this.#live.delete(call.id)
    const ofAgent = this.#byAgent.get(call.row.agent)
    if (ofAgent?.delete(call) && ofAgent.size === 0) this.#byAgent.delete(call.row.agent)
  }
}
