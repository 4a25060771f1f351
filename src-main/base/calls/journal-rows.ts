import { z } from 'zod'
import { searchTextOf } from '@shared/call-filter'
import { type CallRow, callRowSchema, jsonObjectSchema, projectLineSchema } from '@shared/calls'
import { type TrafficFrame, trafficFrameSchema } from '@shared/calls'
import { withoutTokens } from '@shared/token-shape'
import type { SqlValue } from '../store/database'
import { dataRow, jsonColumn, nullColumn } from '../store/json-column'
import type { LiveCall } from './live-call'

// Enough to replay any land of ordinary source files.
const MAX_ARGUMENTS_LENGTH = 4 << 20
// A call's arguments and result are kept whole in its body.
export const MAX_FRAME_LENGTH = 16 << 10
// Where a frame repeats a part of its call's body, it holds a reference: the part's index, and how much of it.
// The frames of a call are JSON, which cannot hold this mark.
const MARK = '\x01'
const REFERENCE = new RegExp(`${MARK}(\\d),(\\d+);`, 'g')
// A shorter part is not worth a reference.
const MIN_PART_LENGTH = 16
// Many times quicker than a search that tells whole characters from halves.
const MAY_BE_UNSTORABLE = /[\0\ud800-\udfff]/

export type Body = Record<'caller' | 'arguments' | 'result' | 'text' | 'lines', string | null>
type Columns = Record<string, SqlValue | undefined>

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
const partOfBody = z.string().nullable()
const frameRow = trafficFrameSchema.extend({
  agent: optionalText,
  connection: optionalText,
  call: optionalText,
  method: optionalText,
  refused: nullColumn(z.number()),
  arguments: partOfBody,
  result: partOfBody,
  answer: partOfBody,
})
/** The frames beside the bodies that they refer to. `storedFrame` reads its rows. */
export const FRAMES = `(SELECT frames.*, substr(arguments, 1, ${MAX_FRAME_LENGTH}) AS arguments,
  substr(result, 1, ${MAX_FRAME_LENGTH}) AS result, substr(body.text, 1, ${MAX_FRAME_LENGTH}) AS answer
  FROM frames LEFT JOIN call_bodies AS body ON body.seq = call_seq AND instr(frames.text, char(1)))`
export const storedFrame = frameRow.transform(({ arguments: args, result, answer, ...frame }): TrafficFrame => {
  const parts = partsOf({ arguments: args, result, text: answer })
  const expand = (_: string, index: string, length: string): string => parts[+index]?.slice(0, +length) ?? ''
  return frame.call ? { ...frame, text: frame.text.replace(REFERENCE, expand) } : frame
})

function partsOf(body: Omit<Body, 'caller' | 'lines'>): (string | null)[] {
  return [body.arguments, body.result, body.text && JSON.stringify(body.text)]
}

/** The text as it will be read back: without tokens, NULs or halves of characters. */
function storable(text: string | undefined): string | null {
  if (text === undefined) return null
  const clean = withoutTokens(text)
  return MAY_BE_UNSTORABLE.test(clean) ? clean.replace(/[\0\p{Surrogate}]/gu, '\ufffd') : clean
}

export function rowColumns(row: CallRow): Columns {
  const { seq, id, agent, status, outcome = '', started_at } = row
  const unheard = Number((status === 'error' || status === 'interrupted') && row.delivered === false)
  const [tool, search, data] = [row.tool, searchTextOf(row), JSON.stringify(row)].map(storable)
  const projects = JSON.stringify(row.projects)
  return { seq, id, agent, tool, status, outcome, projects, started_at, unheard, search, data }
}

export function bodyOf(call: LiveCall): Body {
  const { caller, arguments: args } = call.start
  const argumentsJson = args && JSON.stringify(args)
  const { resultJson, text } = call.end ?? {}
  return {
    caller: caller ? JSON.stringify({ connection: caller.connection, cwd: caller.cwd }) : null,
    arguments: argumentsJson && argumentsJson.length <= MAX_ARGUMENTS_LENGTH ? withoutTokens(argumentsJson) : null,
    result: resultJson === undefined ? null : withoutTokens(resultJson),
    text: storable(text),
    lines: withoutTokens(JSON.stringify(call.lines())),
  }
}

export function frameColumns(frame: TrafficFrame, callSeq: number | undefined, body: Body | undefined): Columns {
  let { text } = frame
  // A request can repeat only the arguments.
  const parts = !body ? [] : frame.direction === 'in' ? [body.arguments] : partsOf(body)
  for (const [index, part] of parts.entries()) {
    const at = part && part.length >= MIN_PART_LENGTH ? text.indexOf(part.slice(0, MIN_PART_LENGTH)) : -1
    if (at < 0 || !part) continue
    // A long frame has lost its end, and with it the end of the part.
    const found = text.slice(at, at + part.length)
    if (found === part.slice(0, found.length))
      text = `${text.slice(0, at)}${MARK}${index},${found.length};${text.slice(at + found.length)}`
  }
  return { call_seq: callSeq, ...frame, method: storable(frame.method), text }
}
