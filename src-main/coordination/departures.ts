import { HOST } from '@shared/events'
import type { Agent, Agents } from '../base/agents/agents'
import { isAlive, type RelayProcess } from '../base/agents/relay-process'
import type { CallTable } from '../base/calls/call-table'
import type { Log } from '../base/process/log'
import type { Coordination } from './coordination'
import type { Session } from './sessions/session'

const BY_HOST = { actor: HOST }

interface DepartureParts {
  agents: Agents
  calls: CallTable
  log: Log
  /** Called before a session ends because its client closed. The client may only be restarting. */
  keepPlaceOf(session: Session): void
}

/** Ends the sessions of agents that have gone. Their edits are saved as at any end, and their changesets go on. */
export class Departures {
  readonly #parts: DepartureParts
  readonly #coordination: Coordination

  constructor(parts: DepartureParts, coordination: Coordination) {
    this.#parts = parts
    this.#coordination = coordination
    parts.agents.signedOut.listen((name) => this.#endAllOf(name))
  }

  /** Frees what went while no host ran, or in the moment of a crash. */
  recover(): void {
    const names = new Set(this.#coordination.sessions.live().map(({ agent }) => agent))
    for (const name of names) if (this.#parts.agents.isSignedOut(name)) this.#endAllOf(name)
    this.lookForDeadRelays()
  }

  lookForDeadRelays(): void {
    for (const agent of this.#parts.agents.withRelays())
      for (const relay of agent.relays ?? []) if (!isAlive(relay)) this.leave(agent.name, relay.connection)
  }

  /** A relay has died, or says that it is about to exit. */
  leave(name: string, connection: string): void {
    const agent = this.#parts.agents.find(name)
    const relay = agent?.relays?.find((one) => one.connection === connection)
    if (agent && relay) this.#release(agent, relay)
  }

  #release(agent: Agent, relay: RelayProcess): void {
    const { agents, calls, log } = this.#parts
    const { sessions } = this.#coordination
    for (const call of calls.liveOf(agent.name))
      if (call.start.caller?.connection === relay.connection)
        call.cancel('Its client has gone.').catch((error: unknown) => log.error('A call was not cancelled.', error))
    const all = sessions.liveOf(agent.name)
    const hasOwnSession = (other: RelayProcess): boolean =>
      all.some(({ connection }) => connection === other.connection)
    // Another relay of this agent that began no session may be working in these.
    const heir = agent.relays?.find((other) => other !== relay && !hasOwnSession(other))
    const wasLastClient = agent.relays?.length === 1 && !agents.hasOwnToken(agent.name)
    for (const session of all) {
      if (session.connection !== relay.connection && (!wasLastClient || session.unattended)) continue
      if (heir) sessions.update(session, { connection: heir.connection }, BY_HOST)
      else this.#endAfterClose(session)
    }
    agents.detach(agent.name, relay)
  }

  #endAfterClose(session: Session): void {
    const { sessions, mailbox } = this.#coordination
    this.#parts.keepPlaceOf(session)
    sessions.end(session, BY_HOST)
    if (session.worktree === undefined || this.#parts.agents.find(session.agent)?.temporary) return
    const text =
      `Your session ${session.id} ended when your client closed. ` +
      `Its edits are saved: "swarmdeck restore ${session.id}" brings them back.`
    mailbox.post(session.agent, { agent: HOST, untrusted: { text } }, BY_HOST)
  }

  /** A session that was restored after its agent had gone holds nothing up, and stays for the operator. */
  #endAllOf(name: string): void {
    const { sessions } = this.#coordination
    const held = sessions.liveOf(name).filter(({ origin, unattended }) => origin !== 'guest' && !unattended)
    for (const session of held) sessions.end(session, BY_HOST)
  }
}
