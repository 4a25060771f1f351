import { z } from 'zod'
import { AGENT_NAME, agentViewSchema, type AgentView, type Credential } from '@shared/agents'
import type { Toolset } from '@shared/calls'
import { type Cause, CHECKOUT, HOST, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import type { CallTable } from '../calls/call-table'
import type { Store } from '../store/database'
import type { EventLog } from '../store/event-log'
import { dataRow } from '../store/json-column'
import { Mirror } from '../store/mirror'
import { AgentTokens } from './agent-tokens'
import { isAlive, type RelayProcess, relayProcess, relayProcessSchema } from './relay-process'

const RESERVED = [OPERATOR, HOST, CHECKOUT]
// Ten times the largest swarm that has been measured.
const MAX_AGENTS = 50_000
// An agent that was made for one process is forgotten when it has been silent this long.
const FORGET_AFTER_MS = 30 * 86_400_000

const agentSchema = agentViewSchema.omit({ live_calls: true }).extend({
  temporary: z.boolean().optional(),
  relays: z.array(relayProcessSchema).optional(),
  /** The agent's last relay has closed, and the agent has not called since. */
  left: z.boolean().optional(),
})
export type Agent = Readonly<z.infer<typeof agentSchema>>

function checkName(name: string): void {
  if (!AGENT_NAME.test(name))
    throw new Failure('invalid_name', `${JSON.stringify(name)} is no name for an agent: use 1 to 64 of A-Za-z0-9._-`)
  if (RESERVED.includes(name.toLowerCase()))
    throw new Failure('invalid_name', `The name "${name}" is reserved, as are all of: ${RESERVED.join(', ')}.`)
}

/** The named callers. All are in memory, written through to the store. */
export class Agents {
  /** Fires with the name of an agent whose tokens have all been withdrawn. */
  readonly signedOut = new Signal<string>()
  readonly #tokens: AgentTokens
  readonly #agents: Mirror<Agent>
  /** The names of the agents seen since the last `tidy`. */
  readonly #seen = new Set<string>()
  readonly #relayed = new Map<string, Agent>()

  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
    private readonly calls: CallTable,
  ) {
    this.#tokens = new AgentTokens(store)
    this.#agents = new Mirror<Agent>(store, {
      onApplied: (after, before) =>
        after?.relays?.length ? this.#relayed.set(after.name, after) : before && this.#relayed.delete(before.name),
    })
    for (const agent of store.all(dataRow(agentSchema), 'SELECT data FROM agents ORDER BY rowid'))
      this.#agents.set(agent.name, agent)
  }

  list(): AgentView[] {
    return this.#agents
      .values()
      .map((agent) => agentViewSchema.parse({ ...agent, live_calls: this.calls.liveOf(agent.name).size }))
  }

  find(name: string): Agent | undefined {
    return this.#agents.get(name)
  }

  get(name: string): Agent {
    const agent = this.#agents.get(name)
    if (agent) return agent
    throw new Failure('unknown_agent', `There is no agent "${name}".`)
  }

  /** The agent whose token this is, which now counts as seen. */
  authenticate(token: string): Agent | undefined {
    const agent = this.#agents.get(this.#tokens.holder(token) ?? '')
    if (!agent) return undefined
    this.#agents.set(agent.name, { ...agent, seen_at: Date.now(), left: undefined })
    this.#seen.add(agent.name)
    return agent
  }

  /** All or none. A revoked name may be given out again. */
  add(names: readonly string[], toolsets: Toolset[] | undefined, cause: Cause): Credential[] {
    const taken = new Set<string>()
    for (const name of names) {
      checkName(name)
      if (taken.has(name) || this.find(name)?.revoked === false) {
        const hint = `To give it a new token, run "swarmdeck agent revoke ${name}" and add it again.`
        throw new Failure('agent_exists', `There is already an agent "${name}".`, { hint })
      }
      taken.add(name)
    }
    const agents = names.map((name) => ({ name, toolsets, revoked: false, created_at: Date.now() }))
    return this.#admit(agents, true, cause)
  }

  /** Issues a token for one process: to the agent `name`, or to a new agent that is named after `client`. */
  enrol(who: { name?: string; client?: string; toolsets?: Toolset[] }, cause: Cause): Credential {
    const name = who.name ?? this.#freeName(who.client ?? '')
    const known = this.find(name)
    if (known?.revoked) {
      const hint = `The operator can let it in again with "swarmdeck agent add ${name}".`
      throw new Failure('agent_revoked', `The agent "${name}" has been revoked.`, { hint })
    }
    if (known) this.#agents.set(name, { ...known, left: undefined })
    if (known) return { name, token: this.#tokens.issue(name, false) }
    checkName(name)
    const temporary = who.name === undefined
    const [credential] = this.#admit(
      [{ name, toolsets: who.toolsets, revoked: false, created_at: Date.now(), temporary }],
      false,
      cause,
    )
    if (!credential) throw new Error(`No token was made for ${name}.`)
    return credential
  }

  /** Notes that a relay's process speaks for the agent, and answers the connection that it is to use. */
  attach(name: string, pid: number): string | undefined {
    const agent = this.get(name)
    const known = agent.relays?.find((relay) => relay.pid === pid && isAlive(relay))
    const relay = known ?? relayProcess(pid, name)
    if (relay && !known) this.#setRelays(agent, [...(agent.relays ?? []), relay])
    return relay?.connection
  }

  detach(name: string, relay: RelayProcess): void {
    const agent = this.get(name)
    this.#setRelays(agent, agent.relays?.filter((other) => other !== relay) ?? [])
  }

  /** Whether the operator gave the agent a token, so that it may have clients beside its relays. */
  hasOwnToken(name: string): boolean {
    return this.#tokens.hasAny(name, { lasting: true })
  }

  withRelays(): Agent[] {
    return [...this.#relayed.values()]
  }

  /** Whether an agent cannot call: it was revoked, or the program that it was made for has ended. */
  isSignedOut(name: string): boolean {
    return this.find(name) !== undefined && !this.#tokens.hasAny(name)
  }

  /** As far as the host can tell, nobody works under this name now. */
  isGone(name: string): boolean {
    return this.find(name)?.left === true || this.isSignedOut(name)
  }

  /** Notes the program that an agent says it is. */
  describe({ name }: Agent, client: string): void {
    const agent = this.find(name)
    if (!agent || agent.client === client) return
    this.store.transaction(() => {
      this.#save({ ...agent, client })
      this.events.append({ actor: agent.name }, 'agent.connected', { agent: agent.name, client })
    })
  }

  /** Resolves, with the number of calls that were cancelled, when they have ended and `alongside` is done. */
  async stop(name: string, cause: Cause, alongside: Promise<unknown>[] = []): Promise<number> {
    this.get(name)
    const [cancelled] = await Promise.all([
      this.calls.cancelAllOf(name, 'The operator stopped this agent.'),
      ...alongside,
    ])
    this.events.append(cause, 'agent.stopped', { agent: name, cancelled })
    return cancelled
  }

  /** The agent's tokens stop working at once. Its running calls go on until `stop`. */
  revoke(name: string, cause: Cause): void {
    const agent = this.get(name)
    this.store.transaction(() => {
      this.#tokens.withdraw(name)
      this.#save({ ...agent, revoked: true })
      this.events.append(cause, 'agent.revoked', { agent: name })
    })
    this.store.afterCommit(() => this.signedOut.emit(name))
  }

  /** The agent's tokens stop working, as when its program has ended. It does not show as revoked. */
  signOut(name: string): void {
    this.#tokens.withdraw(name)
    this.store.afterCommit(() => this.signedOut.emit(name))
  }

  /** Its tokens stop working, but its sessions stay, because its program is to be started again. */
  suspend(name: string): void {
    this.#tokens.withdraw(name)
  }

  /** Takes back an agent that was made for a process, which then had no use for it. */
  forget(name: string, cause: Cause): void {
    if (!this.find(name)?.temporary) return
    this.store.transaction(() => {
      this.#remove(name)
      this.events.append(cause, 'agent.forgotten', { agent: name })
    })
  }

  /** Stores when agents were last seen, and forgets those that were made for a process that is long gone. */
  tidy(now = Date.now()): void {
    this.store.transaction(() => {
      for (const agent of [...this.#seen].flatMap((name) => this.find(name) ?? [])) this.#save(agent)
      for (const { name, temporary, seen_at, created_at } of this.#agents.values()) {
        if (temporary && now - (seen_at ?? created_at) >= FORGET_AFTER_MS) this.#remove(name)
      }
    })
    this.#seen.clear()
  }

  #setRelays(agent: Agent, relays: RelayProcess[]): void {
    this.#save({ ...agent, relays, left: relays.length === 0 })
  }

  #remove(name: string): void {
    this.#tokens.withdraw(name)
    this.store.run('DELETE FROM agents WHERE name = ?', name)
    this.#agents.delete(name)
  }

  #admit(agents: Agent[], lasting: boolean, cause: Cause): Credential[] {
    if (this.#agents.values().length + agents.length > MAX_AGENTS)
      throw new Failure('too_many_agents', `A workspace has at most ${MAX_AGENTS} agents.`)
    return this.store.transaction(() =>
      agents.map((agent) => {
        this.#save(agent)
        this.events.append(cause, 'agent.added', { agent: agent.name, toolsets: agent.toolsets })
        return { name: agent.name, token: this.#tokens.issue(agent.name, lasting) }
      }),
    )
  }

  #save(agent: Agent): void {
    const sql = 'INSERT INTO agents (name, data) VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET data = excluded.data'
    this.store.run(sql, agent.name, JSON.stringify(agent))
    this.#agents.set(agent.name, agent)
  }

  #freeName(client: string): string {
    const words = client.toLowerCase().match(/[a-z0-9]+/g) ?? ['agent']
    const stem = words.join('-').slice(0, 40)
    let number = 1
    while (this.find(`${stem}-${number}`)) number++
    return `${stem}-${number}`
  }
}
