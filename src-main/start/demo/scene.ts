import { setTimeout as delay } from 'node:timers/promises'
import type { OperatorClient } from '@shared/api/client'
import type { Focus } from '@shared/api/demo'
import { pairId } from '@shared/api/overlaps'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import { gitText } from '../../base/git/run'
import { type Name, NAMES } from './cast'
import { ScriptedAgent } from './scripted-agent'

const WAIT = { everyMs: 100, atMostMs: 180_000 }

/** Ends the story with `problem`, unless `condition` holds. */
export function check(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new Failure('claim_failed', problem)
}

/** What the story's steps work with: the agents, the operator's API, and git. */
export class Scene {
  /** What a window should show now. */
  readonly focused = new Signal<Focus>()
  readonly #agents = new Map<Name, ScriptedAgent>()

  constructor(
    readonly root: string,
    readonly operator: OperatorClient,
  ) {}

  agent(name: Name): ScriptedAgent {
    const agent = this.#agents.get(name) ?? new ScriptedAgent(name)
    this.#agents.set(name, agent)
    return agent
  }

  /** Has these agents do something, all at the same time. */
  async together(names: readonly Name[], act: (agent: ScriptedAgent) => Promise<unknown>): Promise<void> {
    await Promise.all(names.map((name) => act(this.agent(name))))
  }

  async connect(): Promise<void> {
    const host = await this.operator.request('host.info', {})
    const credentials = await this.operator.request('agents.add', { names: NAMES })
    const tokens = new Map(credentials.map(({ name, token }) => [name, token]))
    await this.together(NAMES, (agent) => agent.connect(host, tokens.get(agent.name) ?? ''))
  }

  async disconnect(): Promise<void> {
    await Promise.allSettled([...this.#agents.values()].map((agent) => agent.close()))
  }

  git(...args: string[]): Promise<string> {
    return gitText(this.root, args)
  }

  /** Lands an agent's work, and checks that main holds its commit. */
  async land(name: Name): Promise<string> {
    const agent = this.agent(name)
    const { status, changeset } = await agent.land()
    check(status === 'landed', `${name}'s land was answered with "${status}".`)
    const commits = await this.git('log', '--format=%H %an', 'main')
    check(commits.split('\n').includes(`${agent.commit} ${name}`), `main does not hold ${name}'s commit.`)
    return changeset
  }

  /** Resolves when the queue has decided on every changeset. While everything is paused, that takes until Resume. */
  async queueIsEmpty(): Promise<void> {
    await this.until('the queue to empty', async () => {
      return (await this.operator.request('changesets.list', { statuses: ['queued', 'waiting'] })).length === 0
    })
  }

  async isPaused(): Promise<boolean> {
    return (await this.operator.request('pause.get', {})).paused
  }

  /** Asks until `probe` gives something. `what` completes "Gave up waiting for". A pause may last any time. */
  async until<Found>(what: string, probe: () => Promise<Found | undefined | false>): Promise<Found> {
    let deadline = performance.now() + WAIT.atMostMs
    for (;;) {
      const found = await probe()
      if (found) return found
      if (await this.isPaused()) deadline = performance.now() + WAIT.atMostMs
      check(performance.now() < deadline, `Gave up waiting for ${what}.`)
      await delay(WAIT.everyMs)
    }
  }

  show(focus: Focus): void {
    this.focused.emit(focus)
  }

  /** Shows an agent's latest call of a tool, and returns its id. */
  async showCall(name: Name, tool: string): Promise<string> {
    const filter = `agent:${name} tool:${tool}`
    const latest = async (): Promise<string | undefined> =>
      (await this.operator.request('calls.list', { filter, limit: 1 })).calls[0]?.id
    const id = await this.until(`${name}'s ${tool}`, latest)
    this.show({ kind: 'call', id })
    return id
  }

  showOverlap(one: Name, other: Name): void {
    this.show({ kind: 'overlap', id: pairId([one, other].map((name) => this.agent(name).started.session)) })
  }
}

export interface Step {
  caption: string
  /** What has been shown to be true once `play` has resolved. */
  claim?: string
  /** Something that a presenter may do by hand first. `play` does it if they have not. */
  cue?: { prompt: string; isTaken(scene: Scene): Promise<boolean> }
  play(scene: Scene): Promise<void>
}
