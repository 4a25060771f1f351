import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import { z } from 'zod'
import { codeOf, messageOf } from '@shared/failure'
import { newId } from '@shared/ids'
import type { Usage } from '@shared/steering'
import type { Log } from '../../base/process/log'
import type { Hook, Listener } from '../programs/adapter'
import type { AgentEvent } from '../programs/vocabulary'
import type { Decision } from './answers'
import type { FollowedAgent, FollowingParts } from './followed-agent'
import { decideInCall } from './hook-calls'
import type { HookRequest, HookResponse } from './hook-request'
import { seenFrom, withoutSecrets } from './tool-use'
import { NO_USAGE, type UsageBook } from './usage-book'

const MAX_LAST_WORDS = 2000

export interface HearingParts extends FollowingParts {
  usage: UsageBook
  log: Log
}

/** Passes one agent's hooks through its program's adapter, and the host's answers back. */
export class Hearing {
  readonly agent: FollowedAgent
  readonly #parts: HearingParts
  /** Under this name its usage is booked. */
  readonly #run: string
  #listener: Listener | undefined
  /** Hooks are read in the order of their arrival, although reading one may take a while. */
  readonly #inOrder = pLimit(1)

  constructor(agent: FollowedAgent, parts: HearingParts) {
    this.agent = agent
    this.#parts = parts
    this.#run = agent.launch?.live.id ?? newId('run')
    this.#listener = agent.launch?.adapter?.listen?.(agent.launch.record.usage)
  }

  async hear({ adapter, payload, channel, signal }: HookRequest): Promise<HookResponse | undefined> {
    const { agent } = this
    const { log } = this.#parts
    agent.adapter ??= adapter
    // The user may have resumed a conversation that was counted before.
    const listener = (this.#listener ??= adapter.listen?.(NO_USAGE))
    const hook = await this.#read(() => listener?.read(payload, channel))
    const last = hook?.events.at(-1)
    if (!hook || !last) return undefined
    const decision = await this.#decide(last, signal)
    if (!decision || !hook.reply) return undefined
    const delivered = (): void => {
      try {
        decision.shown?.()
      } catch (error) {
        log.error(`What ${agent.name} was told could not be recorded.`, error)
      }
    }
    return { reply: hook.reply(decision.answer), delivered }
  }

  /** Looks at its screen, and asks its adapter for what no hook reports. */
  async look(): Promise<void> {
    const lines = this.agent.look()
    const listener = this.#listener
    if (!listener?.poll) return
    const hook = await this.#read(async () => ({ events: (await listener.poll?.(lines)) ?? [] }))
    const last = hook?.events.at(-1)
    if (last?.kind === 'turn_ended') this.agent.note(last)
    else if (last && (last.kind !== 'permission_asked' || last.keys))
      await this.#decide(last, new AbortController().signal)
  }

  async #decide(event: AgentEvent, signal: AbortSignal): Promise<Decision | undefined> {
    const { agent } = this
    const { calls, events, permissions } = this.#parts
    const during = agent.turn
    const decision = await decideInCall(event, calls, { agent, signal, events, permissions }).catch(
      (error: unknown) => {
        // The call's row has the cause, and the agent's own tools must go on working.
        if (codeOf(error) !== 'cancelled') agent.launch?.note('A hook could not be answered. Calls has the cause.')
        return undefined
      },
    )
    if (event.kind === 'turn_ended' && !decision && agent.turn === during) agent.note(event)
    agent.show()
    return decision
  }

  /** Takes in all of a hook but the end of a turn, which the host may yet prevent. */
  #read(read: () => Hook | undefined | Promise<Hook | undefined>): Promise<Hook | undefined> {
    const { agent } = this
    return this.#inOrder(async () => {
      let hook: Hook | undefined
      try {
        hook = await read()
      } catch (error) {
        const why = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error)
        agent.launch?.note(`A report of its program could not be read, which may be a newer version: ${why}`)
      }
      return hook && this.#takeIn(hook)
    })
  }

  #takeIn(hook: Hook): Hook {
    const { agent } = this
    const { conversation } = hook
    agent.conversation = conversation ?? agent.conversation
    if (conversation !== undefined) agent.launch?.report({ conversation })
    const dir = agent.launch?.record.worktree ?? agent.work.session?.worktree
    const events = hook.events.map((event): AgentEvent =>
      'tool' in event ? { ...event, tool: seenFrom(dir, event.tool) } : event,
    )
    for (const event of events) {
      agent.launch?.hear(event)
      if (event.kind === 'usage') this.#count(event.usage)
      if (event.kind === 'note') agent.launch?.note(event.text)
      if (event.kind !== 'turn_ended') agent.note(event)
      else {
        agent.requests.closeAll()
        const words = event.lastWords?.trim().slice(-MAX_LAST_WORDS)
        if (words) agent.launch?.report({ last_words: withoutSecrets(words) })
      }
    }
    return { ...hook, events }
  }

  #count(reported: Partial<Usage>): void {
    const { name, launch } = this.agent
    const before = this.#parts.usage.of(this.#run)
    const given = Object.fromEntries(Object.entries(reported).filter(([, value]) => Number.isFinite(value)))
    const usage = { ...NO_USAGE, ...before, ...given }
    if (isDeepStrictEqual(usage, before)) return
    this.#parts.usage.set(this.#run, name, usage)
    launch?.report({ usage })
  }
}
