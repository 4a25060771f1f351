import { type CallDetails, type CallRow, isJsonObject, type JsonObject, type ToolView } from '@shared/calls'
import { OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { LRUCache } from 'lru-cache'
import type { Agents } from '../../base/agents/agents'
import type { Call, Caller } from '../../base/calls/call'
import type { CallTable } from '../../base/calls/call-table'
import type { Foundation } from '../../coordination/foundation'
import { MAX_NESTING, nestsDeeperThan, parseArguments } from './arguments'
import { callResultTool, type Framing } from './call-result'
import { Invocation, type Surroundings, type Way } from './invocation'
import { Busy, ExpensiveWork } from './overload'
import { Registry } from './registry'
import type { Answer, NoticeRider, Tool } from './tool'

// Far more than a model sends at once. `call_result` gets as many again, so that an agent at the limit can cancel.
const MAX_CALLS_PER_AGENT = 256
const KEPT_FRAMINGS = 2000

interface ToolboxParts extends Foundation<'calls' | 'agents' | 'log'> {
  tools: readonly Tool[]
  methods: Readonly<Record<string, Tool>>
  rider: NoticeRider
}

interface ToolRequest {
  tool: Tool
  arguments: unknown
  caller: Caller
  way: Way
  lenient: boolean
  replayOf?: string
}

/** The one way to call a tool, for agents and for the operator's replays. */
export class Toolbox {
  readonly registry: Registry
  readonly #calls: CallTable
  readonly #agents: Agents
  readonly #around: Surroundings
  readonly #callResult: Tool
  readonly #expensive = new ExpensiveWork()

  constructor({ calls, agents, log, tools, methods, rider }: ToolboxParts) {
    const framings = new LRUCache<string, Framing>({ max: KEPT_FRAMINGS })
    this.#callResult = callResultTool(calls, (call) => framings.get(call))
    this.registry = new Registry(tools, methods, this.#callResult)
    this.#calls = calls
    this.#agents = agents
    this.#around = { journal: calls.journal, log, rider, keepFraming: (call, framing) => framings.set(call, framing) }
  }

  views(): ToolView[] {
    return this.registry.views()
  }

  /** Never throws: a call that is refused is in the journal like any other, and its result says why. */
  invoke(request: ToolRequest): Invocation {
    const { tool, caller, arguments: sent } = request
    const { summary, work } = this.#prepare(request)
    const call = this.#calls.begin({
      agent: caller.agent,
      tool: tool.name,
      summary,
      arguments: journallable(sent ?? {}),
      caller,
      replayOf: request.replayOf,
    })
    return new Invocation(call, caller, request.way, this.#around, () => work(call))
  }

  /** Runs a call again as the same agent, and resolves when it has ended. Nothing in it counts as shown. */
  async replay(id: string, edited: JsonObject | undefined, confirmed: boolean): Promise<CallDetails> {
    const original = this.#calls.details(id)
    const { tool, origin } = this.#sourceOf(original)
    const args = edited ?? original.arguments
    if (!args) {
      const hint = 'Give the arguments to replay it with.'
      throw new Failure('cannot_replay', `The arguments of ${id} were too large for the journal.`, { hint })
    }
    if (edited) parseArguments(tool, edited, false)
    if (tool.effect !== 'reads' && !confirmed) {
      const hint = 'Confirm it, on the command line with --yes.'
      throw new Failure('confirmation_required', `${tool.name} writes, so a replay would do its work again.`, { hint })
    }
    // Arguments that passed then may have done so only leniently.
    const lenient = !edited && original.error?.code !== 'invalid_arguments'
    const caller = { ...origin, agent: original.agent, replay: true, asOf: this.#firstStartOf(original) }
    const { call } = this.invoke({ tool, arguments: args, caller, way: 'tool', lenient, replayOf: id })
    await call.ended
    return this.#calls.details(call.id)
  }

  /** The tool that a call in the journal used, and where it came from. Throws if it cannot be used again. */
  #sourceOf(call: CallRow): { tool: Tool; origin?: Pick<Caller, 'connection' | 'cwd'> } {
    const byOperator = call.agent === OPERATOR && this.registry.named(call.tool)
    if (byOperator) return { tool: byOperator }
    const origin = this.#calls.journal.originOf(call)
    if (!origin) throw new Failure('cannot_replay', `${call.tool} was the host's own work, not a call of a tool.`)
    const agent = this.#agents.get(call.agent)
    if (agent.revoked) throw new Failure('agent_revoked', `The agent "${agent.name}" has been revoked.`)
    const tool = this.registry.journalled(agent, call.tool)
    if (!tool) throw new Failure('cannot_replay', `${call.tool} is no longer offered to ${agent.name}.`)
    return { tool, origin }
  }

  /** When a call began, or for a replay, the agent's own call that it goes back to. */
  #firstStartOf({ replay_of: earlier, started_at }: CallRow): number {
    if (earlier === undefined) return started_at
    try {
      return this.#firstStartOf(this.#calls.details(earlier))
    } catch (error) {
      // The journal has forgotten that call, so the replay must not act for any session that is live now.
      if (error instanceof Failure) return 0
      throw error
    }
  }

  #prepare({ tool, arguments: sent, caller, lenient }: ToolRequest): {
    summary: string
    work: (call: Call) => Answer | Promise<Answer>
  } {
    try {
      const live = this.#calls.liveOf(caller.agent).size
      if (!caller.replay && live >= MAX_CALLS_PER_AGENT * (tool === this.#callResult ? 2 : 1)) {
        throw new Busy(`You already have ${live} calls running.`)
      }
      const args = parseArguments(tool, sent, lenient)
      const run = (call: Call): Answer | Promise<Answer> => tool.run(args, caller, call)
      const inTurn = (call: Call): Promise<Answer> => this.#expensive.run(caller.agent, call, () => run(call))
      return { summary: tool.summarize(args), work: tool.expensive ? inTurn : run }
    } catch (error) {
      return { summary: 'refused', work: () => Promise.reject(error) }
    }
  }
}

function journallable(sent: unknown): JsonObject | undefined {
  return isJsonObject(sent) && !nestsDeeperThan(sent, MAX_NESTING) ? sent : undefined
}
