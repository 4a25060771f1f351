import { z } from 'zod'
import { searchTextOf } from '@shared/call-filter'
import { type CallRow, callRowSchema, jsonObjectSchema, projectLineSchema } from '@shared/calls'
import { type TrafficFrame, trafficFrameSchema } from '@shared/calls'
import { withoutTokens } from '@shared/token-shape'
import type { Store } from '../store/database'
import { dataRow, jsonColumn, nullColumn } from '../store/json-column'
import type { LiveCall } from './live-call'

// Enough to replay any land of ordinary source files.
const MAX_ARGUMENTS_LENGTH = 4 << 20

const optionalText = nullColumn(z.string())

export const storedCall = dataRow(callRowSchema)
export const storedBody = z.object({
  arguments: nullColumn(jsonColumn(jsonObjectSchema)),
  result: nullColumn(jsonColumn(jsonObjectSchema)),
  text: optionalText,
  lines: jsonColumn(z.array(projectLineSchema)),
})
export const storedCaller = z.object({
  caller: nullColumn(jsonColumn(z.object({ connection: z.string().optional(), cwd: z.string().optional() }))),
})
export const storedFrame = trafficFrameSchema.extend({
  agent: optionalText,
  connection: optionalText,
  call: optionalText,
  method: optionalText,
  refused: nullColumn(z.number()),
})

/** The driver ends a text at its first NUL. JSON never holds one, but raw words from outside may. */
function storable(text: string | undefined): string | null {
  return text === undefined ? null : withoutTokens(text).replaceAll('\0', '\ufffd')
}

export function writeRow(store: Store, row: CallRow): void {
  const unheard = (row.status === 'error' || row.status === 'interrupted') && row.delivered === false
  store.run(
    `INSERT INTO calls (seq, id, agent, tool, status, outcome, projects, started_at, unheard, search, data)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
     ON CONFLICT (seq) DO UPDATE SET status = excluded.status, outcome = excluded.outcome,
       projects = excluded.projects, unheard = excluded.unheard, search = excluded.search, data = excluded.data`,
    row.seq,
    row.id,
    row.agent,
    storable(row.tool),
    row.status,
    row.outcome ?? '',
    JSON.stringify(row.projects),
    row.started_at,
    Number(unheard),
    storable(searchTextOf(row)),
    withoutTokens(JSON.stringify(row)),
  )
}

export function writeBody(store: Store, call: LiveCall): void {
  const { caller, arguments: args } = call.start
  const argumentsJson = args && JSON.stringify(args)
  store.run(
    'INSERT OR REPLACE INTO call_bodies (seq, caller, arguments, result, text, lines) VALUES (?, ?, ?, ?, ?, ?)',
    call.row.seq,
    caller ? JSON.stringify({ connection: caller.connection, cwd: caller.cwd }) : null,
    argumentsJson && argumentsJson.length <= MAX_ARGUMENTS_LENGTH ? withoutTokens(argumentsJson) : null,
    storable(call.end?.resultJson),
    storable(call.end?.text),
    withoutTokens(JSON.stringify(call.lines())),
  )
}

export function writeFrame(store: Store, frame: TrafficFrame, callSeq: number | undefined): void {
  store.run(
    `INSERT INTO frames (seq, at, direction, agent, connection, call, call_seq, method, refused, bytes, text)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    frame.seq,
    frame.at,
    frame.direction,
    frame.agent ?? null,
    frame.connection ?? null,
    frame.call ?? null,
    callSeq ?? null,
    storable(frame.method),
    frame.refused ?? null,
    frame.bytes,
    storable(frame.text),
  )
}
