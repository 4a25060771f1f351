import { LRUCache } from 'lru-cache'
import type { Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import type { Agents } from '../../base/agents/agents'
import type { Launches } from '../launching/launches'
import type { LiveLaunch } from '../launching/live-launch'
import { FollowedAgent } from './followed-agent'
import { Hearing, type HearingParts } from './hearing'
import type { HookRequest, HookResponse } from './hook-request'

// Agents that the user started. The one that has been silent longest is forgotten until its next hook.
const MAX_UNLAUNCHED = 1000
const NO_HOOKS =
  'Its program calls Swarmdeck but sends no hooks. So its state comes from its screen, ' +
  'it hears of other work only when it calls, and it cannot be woken or resumed.'

interface Parts extends HearingParts {
  agents: Agents
  launches: Launches
}

/** Follows agents' programs by their hooks and screens, and tells, refuses, wakes and continues them. */
export class Steering {
  readonly #parts: Parts
  readonly #launched = new Map<LiveLaunch, Hearing>()
  readonly #unlaunched = new LRUCache<string, Hearing>({ max: MAX_UNLAUNCHED, dispose: ({ agent }) => agent.close() })
  /** Agents with a look, or a wake, still under way. */
  readonly #looking = new WeakSet<Hearing>()
  readonly #waking = new WeakSet<Hearing>()

  constructor(parts: Parts) {
    this.#parts = parts
    parts.agents.signedOut.listen((name) => this.#unlaunched.delete(name))
    parts.launches.started.listen((live) => this.#follow(live))
    parts.calls.changed.listen(({ start, end }) => {
      if (end && start.caller && !start.caller.replay) this.#called(start.agent)
    })
  }

  async hear(request: HookRequest): Promise<HookResponse | undefined> {
    if (this.#parts.calls.closing) return undefined
    const { agent } = request
    let hearing = this.#launchedAs(agent) ?? this.#unlaunched.get(agent)
    if (!hearing) this.#unlaunched.set(agent, (hearing = this.#hearingOf(agent, undefined)))
    return hearing.hear(request)
  }

  /** Call about twice a second. */
  look(): void {
    for (const hearing of [...this.#launched.values(), ...this.#unlaunched.values()]) {
      this.#once(this.#looking, hearing, () => hearing.look())
      this.#once(this.#waking, hearing, () => hearing.agent.wakeIfDue())
    }
  }

  /** Pastes a prompt into a launch's terminal. Resolves with whether the prompt waits for a dialog to close. */
  async submit(id: string, text: string): Promise<boolean> {
    this.#parts.launches.terminalOf(id)
    return this.#followed(id).submit(text)
  }

  /** Continues a launch's program, or resumes it. Resolves with whether the text waits for a dialog to close. */
  async goOn(id: string, text: string | undefined, cause: Cause): Promise<boolean> {
    if (this.#parts.table.get(id).state !== 'exited') return this.#followed(id).goOn(text)
    this.#parts.launches.resume(id, text, cause)
    return false
  }

  close(): void {
    for (const { agent } of this.#launched.values()) agent.close()
    this.#unlaunched.clear()
  }

  #hearingOf(name: string, live: LiveLaunch | undefined): Hearing {
    return new Hearing(new FollowedAgent(name, live, this.#parts), this.#parts)
  }

  #follow(live: LiveLaunch): void {
    const hearing = this.#hearingOf(this.#parts.table.get(live.id).agent ?? '', live)
    this.#launched.set(live, hearing)
    // A last hook of the program before a resume may have arrived when its launch had ended.
    this.#unlaunched.delete(hearing.agent.name)
    // Some programs report their last error and their tokens only in a file.
    live.beforeEnd(async () => {
      this.#launched.delete(live)
      await this.#logged(() => hearing.agent.keepUnsentPrompts())
      await this.#logged(() => hearing.look())
      hearing.agent.close()
    })
  }

  #launchedAs(agent: string): Hearing | undefined {
    return [...this.#launched.values()].find((hearing) => hearing.agent.name === agent)
  }

  #followed(id: string): FollowedAgent {
    const live = this.#parts.launches.live(id)
    const agent = live && this.#launched.get(live)?.agent
    if (agent) return agent
    throw new Failure('not_running', `The program of “${this.#parts.table.get(id).title}” has not started yet.`)
  }

  /** Every program reports the start of its turn before its first call. */
  #called(name: string): void {
    const agent = this.#launchedAs(name)?.agent
    if (agent?.launch?.adapter?.listen && !agent.adapter) void this.#logged(() => agent.launch?.note(NO_HOOKS))
  }

  #once(busy: WeakSet<Hearing>, hearing: Hearing, step: () => Promise<void>): void {
    if (busy.has(hearing)) return
    busy.add(hearing)
    void this.#logged(step).then(() => busy.delete(hearing))
  }

  async #logged(step: () => unknown): Promise<void> {
    try {
      await step()
    } catch (error) {
      if (!this.#parts.calls.closing) this.#parts.log.error("An agent's program could not be followed.", error)
    }
  }
}
