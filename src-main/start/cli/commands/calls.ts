import { type Command, InvalidArgumentError } from 'commander'
import type { OperatorClient } from '@shared/api/client'
import { parseCallFilter } from '@shared/call-filter'
import { type CallRow, type JsonObject, jsonObjectSchema } from '@shared/calls'
import { OPERATOR } from '@shared/events'
import { codeOf, Failure, messageOf } from '@shared/failure'
import { examples, LIMIT_HELP, type Output, rowsWanted, wholeNumber } from '../invocation'
import { type Operating, operatorAction, waitingFor } from '../operate'
import { ago, duration, oneLine, table } from '../terminal-text'

const PAGE_ROWS = 5000

function rowOf(call: CallRow): string[] {
  const status = call.status === 'ok' ? (call.outcome ?? 'ok') : call.status
  const took = duration((call.ended_at ?? Date.now()) - call.started_at)
  return [call.id, ago(call.started_at), call.agent, call.tool, status, took, call.summary]
}

async function newest(
  operator: OperatorClient,
  filter: string,
  wanted: number,
): Promise<{ calls: CallRow[]; matching: number }> {
  const calls: CallRow[] = []
  for (;;) {
    const limit = Math.min(PAGE_ROWS, wanted - calls.length)
    const page = await operator.request('calls.list', { filter, limit, before: calls.at(-1)?.seq })
    calls.push(...page.calls)
    if (page.calls.length < limit || calls.length === wanted) return { calls, matching: page.matching }
  }
}

async function list({ operator, command }: Operating, words: string[]): Promise<Output> {
  const asked = words.join(' ')
  const namesAgents = parseCallFilter(asked).some((term) => term.key === 'agent' && !term.negated)
  const filter = namesAgents ? asked : `-agent:${OPERATOR} ${asked}`
  const { calls, matching } = await newest(operator, filter, rowsWanted(command))
  const headings = ['call', 'began', 'agent', 'tool', 'status', 'took', 'summary']
  const more = matching > calls.length ? `\nThe newest ${calls.length} of ${matching}; --limit shows more.` : ''
  return { json: calls, text: table(headings, calls.map(rowOf), asked ? 'No call matches.' : 'No calls yet.') + more }
}

async function cancel({ operator }: Operating, id: string): Promise<Output> {
  const call = await waitingFor('its processes to end', operator.request('calls.cancel', { id }))
  const end = call.status === 'cancelled' ? 'is cancelled' : `had already ended: ${call.status}`
  const survivors = call.status === 'cancelled' && call.error?.hint ? ` ${call.error.hint}` : ''
  return { json: call, text: `${call.id} (${oneLine(call.tool)} by ${call.agent}) ${end}.${survivors}` }
}

function jsonObject(text: string): JsonObject {
  try {
    return jsonObjectSchema.parse(JSON.parse(text))
  } catch {
    throw new InvalidArgumentError(`Give one JSON object, such as '{"path": "src"}'.`)
  }
}

async function replay(
  { operator }: Operating,
  id: string,
  options: { arguments?: JsonObject; yes?: boolean },
): Promise<Output> {
  const replaying = operator.request('calls.replay', { id, arguments: options.arguments, confirmed: options.yes })
  const call = await waitingFor('the call to end', replaying).catch((error: unknown) => {
    if (codeOf(error) !== 'confirmation_required') throw error
    throw new Failure('confirmation_required', messageOf(error), { hint: 'Add --yes to run it again.' })
  })
  const text = `${call.id} replayed ${id}: ${call.status}\n\n${call.text ?? call.error?.message ?? ''}`
  return { json: call, text: text.trimEnd(), failed: call.status !== 'ok' }
}

export function addCalls(program: Command): void {
  const calls = program
    .command('calls')
    .description("list the journal's tool calls, newest first")
    .argument('[filter...]', 'words to look for, and agent:, tool:, status: or project: with a value')
    .option('--limit <n>', LIMIT_HELP, wholeNumber(1))
    .action(operatorAction(list))
  examples(calls, {
    'swarmdeck calls status:running,waiting': 'what has not ended',
    'swarmdeck calls agent:ada tool:meta_exec': "one agent's commands",
    'swarmdeck calls agent:operator': 'what the operator did',
  })
  program
    .command('cancel <call>')
    .description('cancel a call, and wait until it has ended')
    .action(operatorAction(cancel))
  const replaying = program
    .command('replay <call>')
    .description('run a call again, as the same agent')
    .option('--arguments <json>', 'in place of the arguments it had', jsonObject)
    .option('--yes', 'also if the tool writes')
    .action(operatorAction(replay))
  examples(replaying, {
    [`swarmdeck replay CALL --yes --arguments '{"command":["npm","test"]}'`]: 'with another command',
  })
}
