import { z } from 'zod'
import { type CallDetails, isJsonObject, type JsonObject } from '@shared/calls'
import { Failure } from '@shared/failure'
import { noticeSchema } from '@shared/notices'
import { within } from '../../base/async/waits'
import type { Call } from '../../base/calls/call'
import type { CallTable } from '../../base/calls/call-table'
import type { LiveCall } from '../../base/calls/live-call'
import { wholeCharacter } from './cut'
import { fenced } from '@shared/fence'
import { resultText } from './result-text'
import { type Answer, defineTool, type Tool } from './tool'

// Shorter than the time after which a call answers `running`.
const LONGEST_WAIT_S = 45
// Leaves room in a result for notices.
const PAGE_BYTES = 24 << 10

/** All of an answer but its data, which the journal has. */
export type Framing = Omit<Answer, 'data'>

const input = z.strictObject({
  call: z.string(),
  project: z.string().optional().describe("Only this project's output."),
  offset: z.int().min(0).optional().describe('0, then each next_offset.'),
  wait_s: z.number().min(0).optional().describe(`Default and most: ${LONGEST_WAIT_S}.`),
  cancel: z.boolean().optional(),
})

export function runningAnswer(call: LiveCall): Answer {
  const { id, row } = call
  const data = {
    status: 'running',
    call: id,
    waiting_for: row.waiting_for,
    projects: row.projects.length > 0 ? call.progress() : undefined,
    guidance: `${row.tool} goes on. Do not send it again: call_result waits for it, or cancels it with cancel: true.`,
    next: { tool: 'call_result', arguments: { call: id } },
  }
  return { data, headline: 'STILL RUNNING' }
}

export function callResultTool(calls: CallTable, framingOf: (call: string) => Framing | undefined): Tool {
  return defineTool({
    name: 'call_result',
    description: 'Wait for or cancel a call that said "running", or page through a result that said "truncated".',
    toolset: 'swarm',
    effect: 'reads',
    input,
    summarize: ({ call, cancel }) => (cancel ? `cancel ${call}` : call),
    async run({ call: id, project, offset, wait_s = LONGEST_WAIT_S, cancel }, caller, call) {
      const live = calls.live(id)
      if ((live?.row ?? calls.journal.row(id)).agent !== caller.agent || id === call.id) {
        throw new Failure('unknown_call', `You have made no call "${id}".`)
      }
      if (live && cancel) void live.cancel('Its agent cancelled it with call_result.')
      if (live) await waitForEnd(live, cancel ? LONGEST_WAIT_S : Math.min(wait_s, LONGEST_WAIT_S), call)
      const paging = project !== undefined || offset !== undefined
      if (live && !live.end) {
        const running = runningAnswer(live)
        if (project === undefined) return running
        const output = live.lines().find((line) => line.project === project)?.output ?? ''
        return { ...running, data: { ...running.data, project, ...page(output, offset) } }
      }
      const details = calls.details(id)
      if (!paging) return finalAnswer(details, framingOf(id))
      const whole = project === undefined ? wholeText(details) : outputOf(details, project)
      return { data: { call: id, project, ...page(whole, offset) } }
    },
  })
}

async function waitForEnd(target: LiveCall, seconds: number, call: Call): Promise<void> {
  const waited = call.waitFor(`the call ${target.id}`)
  await within(target.ended, seconds * 1000, call.signal)
  waited()
  call.signal.throwIfAborted()
}

function dataOf({ result, error }: CallDetails): JsonObject {
  const { notices: _told, headline: _framing, ...data }: JsonObject = result ?? { error }
  return data
}

function finalAnswer(details: CallDetails, framing: Framing | undefined): Answer {
  const data = { ...dataOf(details), call: details.id }
  return { ...framing, data, isError: details.status !== 'ok', resultOf: details.id }
}

function wholeText(details: CallDetails): string {
  return resultText({ data: dataOf(details) }, noticeSchema.array().safeParse(details.result?.notices).data ?? [])
}

function outputOf(details: CallDetails, project: string): string {
  const { results } = dataOf(details)
  const entries = Array.isArray(results) ? results.filter(isJsonObject) : []
  const entry = entries.find((one) => one.project === project)
  if (typeof entry?.stdout === 'string') return entry.stdout + (typeof entry.stderr === 'string' ? entry.stderr : '')
  if (entry) return resultText({ data: entry }, [])
  const line = details.lines.find((one) => one.project === project)
  if (line) return line.output
  throw new Failure('unknown_project', `The call ${details.id} has no output for the project "${project}".`)
}

function page(whole: string, offset = 0): JsonObject {
  if (offset > whole.length) {
    throw new Failure('invalid_arguments', `call_result: "offset" ${offset} is past the end, ${whole.length}.`)
  }
  for (let length = PAGE_BYTES; ; length = Math.floor(length * 0.8)) {
    const end = Math.min(wholeCharacter(whole, offset + length), whole.length)
    const output = whole.slice(offset, end)
    if (Math.max(Buffer.byteLength(fenced(output)), Buffer.byteLength(JSON.stringify(output))) > PAGE_BYTES) continue
    const rest = end < whole.length ? { truncated: true, next_offset: end } : {}
    return { offset, total: whole.length, ...rest, output }
  }
}
