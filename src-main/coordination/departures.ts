import { BY_HOST } from '@shared/events'
import type { Agent } from '../base/agents/agents'
import { isAlive, isRelayConnection, type RelayProcess } from '../base/agents/relay-process'
import type { Coordination } from './coordination'
import type { Foundation } from './foundation'
import type { Session } from './sessions/session'

interface DepartureParts extends Foundation<'agents' | 'calls' | 'log'> {
  /** Called before a session ends because its client closed. The client may only be restarting. */
  keepPlaceOf(session: Session): void
}

/** Frees the sessions of agents that have gone. Their edits are kept, and their changesets go on. */
export class Departures {
  constructor(
    private readonly parts: DepartureParts,
    private readonly coordination: Coordination,
  ) {
    parts.agents.signedOut.listen((name) => this.#endAll(coordination.sessions.liveOf(name)))
  }

  /** Frees the sessions of agents that left while no host ran, or during a crash. */
  recover(): void {
    // An unattended session holds nothing up, and the operator may have restored it.
    const attended = this.coordination.sessions.live().filter(({ unattended }) => !unattended)
    this.#endAll(attended.filter(({ agent }) => this.parts.agents.isSignedOut(agent)))
    this.lookForDeadRelays()
  }

  lookForDeadRelays(): void {
    for (const agent of this.parts.agents.withRelays())
      for (const relay of agent.relays ?? []) if (!isAlive(relay)) this.leave(agent.name, relay.connection)
  }

  /** A relay has died, or says that it is about to exit. */
  leave(name: string, connection: string): void {
    const agent = this.parts.agents.find(name)
    const relay = agent?.relays?.find((one) => one.connection === connection)
    if (agent && relay) this.#release(agent, relay)
  }

  #release(agent: Agent, relay: RelayProcess): void {
    const { agents, calls, log } = this.parts
    const { sessions } = this.coordination
    for (const call of calls.liveOf(agent.name))
      if (call.start.caller?.connection === relay.connection)
        call.cancel('Its client has gone.').catch((error: unknown) => log.error('A call was not cancelled.', error))
    const open = (agent.relays ?? []).map(({ connection }) => connection).filter((one) => one !== relay.connection)
    const wasLastClient = open.length === 0 && !agents.hasOwnToken(agent.name)
    // A session of an earlier relay may have been taken up through this relay.
    const isLeft = ({ connection = '' }: Session): boolean =>
      wasLastClient || (isRelayConnection(connection) && !open.includes(connection))
    for (const session of sessions.liveOf(agent.name))
      if (!session.unattended && isLeft(session)) this.#free(session, agent)
    agents.detach(agent.name, relay)
  }

  /** A named agent may call again, so its session waits for it. */
  #free(session: Session, agent: Agent): void {
    const { sessions } = this.coordination
    if (!agent.temporary && session.origin === 'task') return sessions.update(session, { unattended: true }, BY_HOST)
    this.parts.keepPlaceOf(session)
    sessions.end(session, BY_HOST)
  }

  #endAll(ending: readonly Session[]): void {
    for (const session of ending) if (session.origin !== 'guest') this.coordination.sessions.end(session, BY_HOST)
  }
}
