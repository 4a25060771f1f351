import { setTimeout as rest } from 'node:timers/promises'
import type { Cause } from '@shared/events'
import { within } from '../../base/async/waits'
import type { EventLog } from '../../base/store/event-log'
import { type AgentEvent, type Answer, LAND_TOOLS, type ToolUse } from '../programs/vocabulary'
import type { AgentWork, News } from './agent-work'
import { type FollowedAgent, TOO_OFTEN } from './followed-agent'
import { isLandingByItself, looseEndOf } from './nudges'
import type { Permissions } from './permissions'
import { isAmong } from './tool-use'

const CLAIMED = 'This edit was not made, because another agent has claimed the file. If you still need it, repeat it.'
const READ_FIRST = 'Nothing was landed, so that you read the operator first. If that allows it, repeat the call.'
const REPORT_BACK =
  'Nothing was landed: the agent that started you must first read a message from the operator. Report back to it.'
const NOBODY = 'Nobody is there to allow this. Do without it.'
const LOOK_AT_QUEUE_MS = 250
// Six times a gate's usual limit. After that the changeset goes on without its agent.
const WAIT_FOR_QUEUE_MS = 3_600_000

/** An answer, and what to note once it has reached the program. */
export interface Decision {
  answer: Answer
  shown?(): void
}

/** The hook that is being answered. */
export interface Occasion {
  agent: FollowedAgent
  cause: Cause
  /** Aborted when the program hangs up, at the hook's deadline, and when its call is cancelled. */
  signal: AbortSignal
  waitFor(reason: string): () => void
  events: EventLog
  permissions: Permissions
}

function telling(
  kind: 'add_context' | 'refuse' | 'go_on',
  news: News | undefined,
  ...more: string[]
): Decision | undefined {
  return news && { answer: { kind, text: [news.text, ...more].join('\n\n') }, shown: () => news.shown() }
}

/** Whether the agent must hear something before this use: a claim on its files, or the operator before a land. */
export function mustHearFirst(tool: ToolUse, work: AgentWork): boolean {
  if (tool.kind === 'edit') return work.unheardClaims(tool.paths).length > 0
  return (
    tool.kind === 'swarmdeck' &&
    LAND_TOOLS.includes(tool.name) &&
    work.mail().some(({ from_operator }) => from_operator)
  )
}

async function beforeTool(
  { tool, bySubagent }: Extract<AgentEvent, { kind: 'before_tool' }>,
  { agent: { work }, cause }: Occasion,
): Promise<Decision | undefined> {
  if (!mustHearFirst(tool, work)) return undefined
  if (tool.kind === 'edit') {
    const claims = work.unheardClaims(tool.paths)
    return telling('refuse', bySubagent ? work.newsOfClaims(cause, claims) : await work.news(cause, claims), CLAIMED)
  }
  if (bySubagent) return { answer: { kind: 'refuse', text: REPORT_BACK } }
  return telling('refuse', await work.news(cause), READ_FIRST)
}

async function afterTool(
  { tool, dropsContext }: Extract<AgentEvent, { kind: 'after_tool' }>,
  { agent: { work }, cause }: Occasion,
): Promise<Decision | undefined> {
  // The results of Swarmdeck's own tools carry their notices themselves.
  if (tool.kind === 'swarmdeck') return undefined
  await work.catchUp(tool)
  return dropsContext ? undefined : telling('add_context', await work.news(cause))
}

async function permissionAsked(
  asked: Extract<AgentEvent, { kind: 'permission_asked' }>,
  occasion: Occasion,
): Promise<Decision | undefined> {
  const { agent, cause, signal, permissions } = occasion
  const { launch, requests } = agent
  const takesReply = !asked.keys || asked.keys.orReply === true
  // Keys need a terminal of the host's.
  const takesKeys = launch?.live.terminal !== undefined && !agent.isUnattended
  const isAllowed =
    isAmong(launch?.live.brief?.allowedCommands ?? [], asked.tool) ||
    (launch?.record.origin !== 'automation' && permissions.hasRuleFor(asked.tool))
  if (isAllowed && takesReply) return { answer: { kind: 'permit' } }
  if (agent.isUnattended && takesReply) return { answer: { kind: 'deny', text: NOBODY } }
  if (asked.keys && !takesKeys) return undefined
  if (isAllowed) requests.addAllowed(asked)
  const request = isAllowed ? undefined : requests.add(asked, agent.name, launch?.live.id, cause)
  if (!request || asked.keys) return undefined
  agent.show()
  occasion.waitFor("the operator's permission")
  const answer = await within(request.verdict, undefined, signal)
  request.close()
  return answer && { answer }
}

/** An unattended program exits when its turn ends, and could then mend nothing. So its turn lasts until the outcome. */
async function awaitOutcome({ agent: { work }, signal, ...occasion }: Occasion): Promise<void> {
  const isPending = (): boolean => isLandingByItself(work.inHand()) && work.mail().length === 0
  if (!isPending()) return
  const stopWaiting = occasion.waitFor('its changeset to land')
  const until = Date.now() + WAIT_FOR_QUEUE_MS
  while (isPending() && !signal.aborted && Date.now() < until) await rest(LOOK_AT_QUEUE_MS)
  stopWaiting()
}

async function turnEnded(occasion: Occasion): Promise<Decision | undefined> {
  const { agent, cause, signal, events } = occasion
  const { work } = agent
  if (agent.isUnattended) await awaitOutcome(occasion)
  await work.refresh()
  const news = await work.news(cause)
  if (signal.aborted) return undefined
  // An agent that has asked the operator is right to stop with its work unfinished.
  const loose = work.awaitsAnswer() ? undefined : looseEndOf(work.inHand())
  const hasMail = work.mail().length > 0
  const isTold = loose !== undefined && agent.nudges.take(loose.state)
  if (!isTold && !(hasMail && news && agent.mayNudge())) {
    agent.impasse = loose ? { need: 'unlanded', evidence: loose.evidence } : hasMail ? TOO_OFTEN : undefined
    return undefined
  }
  events.append(cause, 'turn.continued', { agent: agent.name, session: work.session?.id })
  const text = [news?.text, isTold && loose.text].filter(Boolean).join('\n\n')
  return { answer: { kind: 'go_on', text }, shown: () => news?.shown() }
}

/** What the host says to an event. Nothing lets the program carry on as it would have. */
export async function decide(event: AgentEvent, occasion: Occasion): Promise<Decision | undefined> {
  switch (event.kind) {
    case 'before_tool':
      return beforeTool(event, occasion)
    case 'after_tool':
      return afterTool(event, occasion)
    case 'permission_asked':
      return permissionAsked(event, occasion)
    case 'turn_ended':
      return event.exits ? undefined : turnEnded(occasion)
    case 'awaits_wake': {
      const text = await occasion.agent.waker.hold(occasion.signal)
      return text === undefined ? undefined : { answer: { kind: 'wake', text } }
    }
    default:
      return undefined
  }
}
