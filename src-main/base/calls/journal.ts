import pLimit from 'p-limit'
import type { z } from 'zod'
import type { CallDetails, CallRow, TrafficFrame } from '@shared/calls'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import { withoutTokens } from '@shared/token-shape'
import type { Log } from '../process/log'
import { BackgroundWriter } from '../store/background-writer'
import type { Store } from '../store/database'
import { openJournal } from '../store/journal-file'
import { seqRangeOf } from '../store/trim'
import type { Caller } from './call'
import { type Body, bodyOf, frameColumns, FRAMES, MAX_FRAME_LENGTH, rowColumns } from './journal-rows'
import { storedBody, storedCall, storedCaller, storedFrame } from './journal-rows'
import type { LiveCall } from './live-call'

// A quick call begins and ends within one batch, and so is written once.
const BATCH_MS = 200
// While the disk refuses or falls behind, this much waits in memory.
const MAX_UNWRITTEN_ITEMS = 20_000
const RETRY_MS = 2000
const MAX_METHOD_LENGTH = 200
const MAX_FRAMES_IN_DETAILS = 200

export type Frame = Pick<TrafficFrame, 'direction' | 'agent' | 'connection' | 'method' | 'refused' | 'text'>

/** A copy, because a slice would keep the whole of a long text alive. */
function headOf(text: string, length: number): string {
  return text.length > length ? Buffer.from(text.slice(0, length)).toString() : text
}

/** Every call and every JSON-RPC frame, written in batches on another thread, so that no agent waits for it. */
export class Journal {
  readonly framed = new Signal<TrafficFrame>()
  /** For reading only. */
  readonly store: Store
  readonly #writer: BackgroundWriter
  readonly #inTurn = pLimit(1)
  /** What is not on disk yet, and so is read from here. */
  readonly #calls = new Map<string, { row: CallRow; call?: LiveCall }>()
  readonly #frames: { frame: TrafficFrame; callSeq?: number }[] = []
  /** For each call with a stored body: whether it was stored after the call ended. */
  readonly #bodies = new WeakMap<LiveCall, boolean>()
  #callSeq: number
  #frameSeq: number
  #timer: NodeJS.Timeout | undefined
  #failing = false
  #closed = false

  constructor(
    main: Store,
    private readonly log: Log,
  ) {
    this.store = openJournal(main)
    this.#writer = new BackgroundWriter(this.store.file)
    this.#callSeq = seqRangeOf(this.store, 'calls').last
    this.#frameSeq = seqRangeOf(this.store, 'frames').last
    const error = { code: 'interrupted', message: 'The host died while this call was running.' }
    for (const row of this.store.all(storedCall, "SELECT data FROM calls WHERE status IN ('waiting', 'running')"))
      this.#saveRow({ ...row, status: 'interrupted', waiting_for: undefined, error, ended_at: row.active_at })
  }

  nextSeq(): number {
    return ++this.#callSeq
  }

  save(call: LiveCall): void {
    this.#saveRow(call.row, call)
  }

  async ensureStored(call: LiveCall): Promise<void> {
    if (!this.#bodies.has(call)) await this.flush()
  }

  record({ direction, agent, connection, method, refused, text }: Frame, call?: LiveCall): void {
    const frame: TrafficFrame = {
      seq: ++this.#frameSeq,
      at: Date.now(),
      direction,
      agent,
      connection,
      call: call?.id,
      method: method && headOf(method, MAX_METHOD_LENGTH),
      refused,
      bytes: Buffer.byteLength(text),
      text: withoutTokens(headOf(text, MAX_FRAME_LENGTH)),
    }
    if (this.#accepts()) this.#frames.push({ frame, callSeq: call?.row.seq })
    this.framed.emit(frame)
  }

  /** Resolves when all that waits now has been written, or could not be. */
  async flush(): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (this.#closed) return
    try {
      await this.#inTurn(() => this.#write())
      this.#failing = false
    } catch (error) {
      if (!this.#failing)
        this.log.error('The journal cannot be written. Calls go on, and it will be tried again.', error)
      this.#failing = true
      this.#timer ??= setTimeout(() => void this.flush(), RETRY_MS).unref()
    }
  }

  /** Changes what is stored, between two batches. */
  run(sql: string): Promise<void> {
    return this.#inTurn(() => this.#writer.run(sql))
  }

  row(id: string): CallRow {
    const row = this.#calls.get(id)?.row ?? this.store.get(storedCall, 'SELECT data FROM calls WHERE id = ?', id)
    if (row) return storedCall.parse(rowColumns(row))
    throw new Failure('unknown_call', `There is no call "${id}".`, { hint: 'Old calls are trimmed from the journal.' })
  }

  details(id: string): CallDetails {
    const row = this.row(id)
    const waiting = this.#frames.filter(({ callSeq }) => callSeq === row.seq).map(({ frame }) => frame)
    const sql = `SELECT * FROM ${FRAMES} WHERE call_seq = ? AND seq < ? ORDER BY seq`
    const stored = this.store.all(storedFrame, sql, row.seq, waiting[0]?.seq ?? this.#frameSeq + 1)
    // Progress may have added many frames between the request and its answer.
    const frames = [...stored, ...waiting].filter((_, at, all) => at === 0 || at >= all.length - MAX_FRAMES_IN_DETAILS)
    return { ...row, lines: [], ...this.#body(storedBody, row), frames }
  }

  /** Where a call came from. Missing for the host's own work. */
  originOf(row: CallRow): Pick<Caller, 'connection' | 'cwd'> | undefined {
    return this.#body(storedCaller, row)?.caller
  }

  /** The answer of a call that has ended reached its agent after all. */
  markDelivered(id: string): void {
    const row = this.row(id)
    if (row.delivered === false) this.#saveRow({ ...row, delivered: true }, this.#calls.get(id)?.call)
  }

  async close(): Promise<void> {
    const flushed = this.flush()
    this.#closed = true
    await flushed
    this.#writer.close()
    this.store.close()
  }

  #body<T>(schema: z.ZodType<T>, { id, seq }: CallRow): T | undefined {
    const call = this.#calls.get(id)?.call
    return call ? schema.parse(bodyOf(call)) : this.store.get(schema, 'SELECT * FROM call_bodies WHERE seq = ?', seq)
  }

  #saveRow(row: CallRow, call?: LiveCall): void {
    // A call whose start was kept must get its end too, or it would be running for ever.
    const isKept = this.#calls.has(row.id) || (call !== undefined && this.#bodies.has(call))
    if (this.#accepts() || isKept) this.#calls.set(row.id, { row, call })
  }

  #accepts(): boolean {
    if (this.#closed) return false
    this.#timer ??= setTimeout(() => void this.flush(), BATCH_MS)
    return this.#calls.size + this.#frames.length < MAX_UNWRITTEN_ITEMS
  }

  async #write(): Promise<void> {
    const calls = [...this.#calls.values()]
    const changed = calls.flatMap(({ call }) => (call && this.#bodies.get(call) !== Boolean(call.end) ? [call] : []))
    const ended = new Set(changed.filter((call) => call.end))
    const bodies = new Map<number | undefined, Body>(changed.map((call) => [call.row.seq, bodyOf(call)]))
    const rows = calls.map(({ row }) => rowColumns(row))
    const frames = this.#frames.map(({ frame, callSeq }) => frameColumns(frame, callSeq, bodies.get(callSeq)))
    // In this order, a crash leaves nothing that refers to what is missing.
    await this.#writer.put(
      'call_bodies',
      Array.from(bodies, ([seq, body]) => ({ seq, ...body })),
    )
    await this.#writer.put('calls', rows)
    await this.#writer.put('frames', frames)
    for (const call of changed) this.#bodies.set(call, ended.has(call))
    for (const written of calls) if (this.#calls.get(written.row.id) === written) this.#calls.delete(written.row.id)
    this.#frames.splice(0, frames.length)
  }
}
