import { Signal } from '@shared/signal'
import type { Exchange } from './exchange'
import type { Sender } from './sender'

/** The requests that have had no answer yet, by agent. */
export class OpenExchanges {
  readonly emptied = new Signal()
  readonly #byAgent = new Map<string, Set<Exchange>>()

  get isEmpty(): boolean {
    return this.#byAgent.size === 0
  }

  add(exchange: Exchange): void {
    const { name } = exchange.sender.agent
    this.#byAgent.set(name, (this.#byAgent.get(name) ?? new Set<Exchange>()).add(exchange))
  }

  readonly remove = (exchange: Exchange): void => {
    const { name } = exchange.sender.agent
    const open = this.#byAgent.get(name)
    if (open?.delete(exchange) && open.size === 0) this.#byAgent.delete(name)
    if (this.isEmpty) this.emptied.emit()
  }

  /** The open requests of the sender's agent on the sender's connection. */
  of({ agent, connection }: Sender): Exchange[] {
    return [...(this.#byAgent.get(agent.name) ?? [])].filter(({ sender }) => sender.connection === connection)
  }
}
