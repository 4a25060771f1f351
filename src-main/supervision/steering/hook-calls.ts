import type { JsonObject } from '@shared/calls'
import { within } from '../../base/async/waits'
import type { Call } from '../../base/calls/call'
import type { CallTable } from '../../base/calls/call-table'
import { HOOK_TIMEOUT_S } from '../programs/hook-access'
import type { AgentEvent, Answer } from '../programs/vocabulary'
import type { AgentWork } from './agent-work'
import { decide, type Decision, mustHearFirst, type Occasion } from './answers'
import { summaryOf, withoutSecrets } from './tool-use'

// So that the program still listens when the answer comes.
const SHARE_OF_TIMEOUT = 2 / 3
const MAX_COMMAND_LENGTH = 2000
const MAX_DIFF_LENGTH = 20_000
const HELD: AgentEvent['kind'][] = ['permission_asked', 'turn_ended', 'awaits_wake']
const OWN_TOOLS = { edit: 'own_edit', command: 'own_command', read: 'own_read', other: 'own_tool' }
const OUTCOMES: Partial<Record<Answer['kind'], string>> = {
  refuse: 'refused',
  go_on: 'continued',
  permit: 'allowed',
  deny: 'denied',
}

/** How a hook shows in Calls. Nothing for one that the operator would learn nothing from. */
function rowOf(event: AgentEvent, work: AgentWork): { tool: string; summary: string } | undefined {
  const hook = (summary: string): { tool: string; summary: string } => ({ tool: 'hook', summary })
  switch (event.kind) {
    case 'after_tool':
      return event.tool.kind === 'swarmdeck'
        ? undefined
        : { tool: OWN_TOOLS[event.tool.kind], summary: summaryOf(event.tool) }
    case 'before_tool':
      return mustHearFirst(event.tool, work) ? hook(`Before: ${summaryOf(event.tool)}`) : undefined
    case 'permission_asked':
      return hook(`Asks permission: ${summaryOf(event.tool)}`)
    case 'turn_ended':
      return hook('Its turn ends')
    case 'turn_failed':
      return hook(`Its turn failed: ${event.text}`)
    case 'interrupted':
      return hook('Its turn was interrupted')
    default:
      return undefined
  }
}

function argumentsOf(event: AgentEvent): JsonObject {
  if (!('tool' in event)) return { event: event.kind }
  const { tool } = event
  const command = tool.kind === 'command' ? withoutSecrets(tool.command.slice(0, MAX_COMMAND_LENGTH)) : undefined
  const whole = tool.kind === 'edit' ? tool.diff : undefined
  // The session's live diff has what is too long for the journal.
  const diff = whole && whole.length <= MAX_DIFF_LENGTH ? withoutSecrets(whole) : undefined
  return { event: event.kind, name: tool.name, command, diff, paths: 'paths' in tool ? tool.paths : undefined }
}

/** Puts an agent's own edits and commands on the timeline. */
function logUse(event: AgentEvent, { agent: { name: agent, work }, cause, events }: Occasion): void {
  if (event.kind !== 'after_tool') return
  const { tool, failed } = event
  const who = { agent, session: work.session?.id }
  if (tool.kind === 'edit' && !failed) events.append(cause, 'tool.edited', { ...who, paths: tool.paths.slice(0, 100) })
  if (tool.kind !== 'command') return
  const command = withoutSecrets(tool.command.slice(0, MAX_COMMAND_LENGTH))
  events.append(cause, 'tool.ran', { ...who, command, failed })
}

/** Decides on a hook as a call of its agent: in the journal, with a deadline, and open to a cancel. */
export async function decideInCall(
  event: AgentEvent,
  calls: CallTable,
  around: Omit<Occasion, 'cause' | 'waitFor'>,
): Promise<Decision | undefined> {
  const agent = around.agent.name
  const deadlineMs = HOOK_TIMEOUT_S[HELD.includes(event.kind) ? 'held' : 'quick'] * 1000 * SHARE_OF_TIMEOUT
  const work = async (call?: Call): Promise<Decision | undefined> => {
    const over = new AbortController()
    const signal = AbortSignal.any([around.signal, over.signal, ...(call ? [call.signal] : [])])
    const waitFor = (reason: string): (() => void) => call?.waitFor(reason) ?? (() => {})
    const occasion = { ...around, signal, waitFor, cause: call?.cause ?? { actor: agent } }
    logUse(event, occasion)
    return within(decide(event, occasion), deadlineMs, signal).finally(() => over.abort())
  }
  const row = rowOf(event, around.agent.work)
  if (!row) return work()
  const failed = event.kind === 'turn_failed' || (event.kind === 'after_tool' && event.failed === true)
  const describe = (decision: Decision | undefined): { result: JsonObject; outcome?: string } => ({
    outcome: failed ? 'failed' : decision && OUTCOMES[decision.answer.kind],
    result: { failed: failed || undefined, answer: decision?.answer },
  })
  return calls.runOwn({ ...row, agent, arguments: argumentsOf(event), describe }, work)
}
