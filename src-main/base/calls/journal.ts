import { z } from 'zod'
import type { CallDetails, CallRow, TrafficFrame } from '@shared/calls'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import { withoutTokens } from '@shared/token-shape'
import type { Log } from '../process/log'
import type { Store } from '../store/database'
import type { Caller } from './call'
import { storedBody, storedCall, storedCaller, storedFrame, writeBody, writeFrame, writeRow } from './journal-rows'
import type { LiveCall } from './live-call'

// A quick call begins and ends within one batch, and so is written once.
const BATCH_MS = 200
// A batch blocks the host while it is written, so a burst is written in parts.
const MAX_BATCH_ITEMS = 600
// While the disk refuses, this much waits in memory for the next try.
const MAX_UNWRITTEN_ITEMS = 5000
const RETRY_MS = 2000
// A call's arguments and result are kept whole beside its frames.
const MAX_FRAME_LENGTH = 16 << 10
const MAX_METHOD_LENGTH = 200
const MAX_FRAMES_IN_DETAILS = 200

export type Frame = Pick<TrafficFrame, 'direction' | 'agent' | 'connection' | 'method' | 'refused' | 'text'>

const highest = z.object({ seq: z.number().nullable() })

/** A copy, because a slice would keep the whole of a long text alive. */
function headOf(text: string, length: number): string {
  return text.length > length ? Buffer.from(text.slice(0, length)).toString() : text
}

/** Every call and every JSON-RPC frame, written in batches so that no agent waits for it. */
export class Journal {
  readonly framed = new Signal<TrafficFrame>()
  readonly #store: Store
  readonly #log: Log
  readonly #calls = new Set<LiveCall>()
  /** Whether the body that is on disk is the one from after the call's end. */
  readonly #bodies = new WeakMap<LiveCall, 'begun' | 'ended'>()
  #frames: { frame: TrafficFrame; callSeq: number | undefined }[] = []
  #callSeq: number
  #frameSeq: number
  #timer: NodeJS.Timeout | undefined
  #failing = false
  #closed = false

  constructor(store: Store, log: Log) {
    this.#store = store
    this.#log = log
    this.#callSeq = store.get(highest, 'SELECT MAX(seq) AS seq FROM calls')?.seq ?? 0
    this.#frameSeq = store.get(highest, 'SELECT MAX(seq) AS seq FROM frames')?.seq ?? 0
    this.#markInterrupted()
  }

  nextSeq(): number {
    return ++this.#callSeq
  }

  save(call: LiveCall): void {
    if (this.#accepts()) this.#calls.add(call)
  }

  ensureStored(call: LiveCall): void {
    if (!this.#bodies.has(call)) this.flush()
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

  /** Writes what waits. Every read begins with this. */
  flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (this.#waiting() === 0) return
    try {
      this.#store.transaction(() => this.#write())
    } catch (error) {
      if (!this.#failing)
        this.#log.error('The journal cannot be written. Calls go on, and it will be tried again.', error)
      this.#failing = true
      this.#timer = setTimeout(() => this.flush(), RETRY_MS).unref()
      return
    }
    for (const call of this.#calls) this.#bodies.set(call, call.end ? 'ended' : 'begun')
    this.#calls.clear()
    this.#frames = []
    this.#failing = false
  }

  row(id: string): CallRow {
    this.flush()
    const row = this.#store.get(storedCall, 'SELECT data FROM calls WHERE id = ?', id)
    if (row) return row
    throw new Failure('unknown_call', `There is no call "${id}".`, { hint: 'Old calls are trimmed from the journal.' })
  }

  details(id: string): CallDetails {
    const row = this.row(id)
    const body = this.#store.get(storedBody, 'SELECT * FROM call_bodies WHERE seq = ?', row.seq)
    // Progress may have added many frames between the request and its answer.
    const sql = `SELECT * FROM frames WHERE call_seq = ?1 AND (seq = (SELECT MIN(seq) FROM frames WHERE call_seq = ?1)
      OR seq IN (SELECT seq FROM frames WHERE call_seq = ?1 ORDER BY seq DESC LIMIT ?2)) ORDER BY seq`
    return { ...row, lines: [], ...body, frames: this.#store.all(storedFrame, sql, row.seq, MAX_FRAMES_IN_DETAILS) }
  }

  /** Where a call came from. Missing for the host's own work. */
  originOf(row: CallRow): Pick<Caller, 'connection' | 'cwd'> | undefined {
    return this.#store.get(storedCaller, 'SELECT caller FROM call_bodies WHERE seq = ?', row.seq)?.caller
  }

  /** The answer of a call that has ended reached its agent after all. */
  markDelivered(id: string): void {
    const row = this.row(id)
    if (row.delivered === false) writeRow(this.#store, { ...row, delivered: true })
  }

  close(): void {
    this.flush()
    this.#closed = true
    clearTimeout(this.#timer)
  }

  #waiting(): number {
    return this.#calls.size + this.#frames.length
  }

  #accepts(): boolean {
    if (this.#closed) return false
    if (!this.#failing && this.#waiting() >= MAX_BATCH_ITEMS) this.flush()
    this.#timer ??= setTimeout(() => this.flush(), BATCH_MS)
    return this.#waiting() < MAX_UNWRITTEN_ITEMS
  }

  #write(): void {
    for (const call of this.#calls) {
      writeRow(this.#store, call.row)
      if (this.#bodies.get(call) !== (call.end ? 'ended' : 'begun')) writeBody(this.#store, call)
    }
    for (const { frame, callSeq } of this.#frames) writeFrame(this.#store, frame, callSeq)
  }

  #markInterrupted(): void {
    const error = { code: 'interrupted', message: 'The host died while this call was running.' }
    const rows = this.#store.all(storedCall, "SELECT data FROM calls WHERE status IN ('waiting', 'running')")
    this.#store.transaction(() => {
      for (const row of rows) {
        writeRow(this.#store, { ...row, status: 'interrupted', waiting_for: undefined, error, ended_at: row.active_at })
      }
    })
  }
}
