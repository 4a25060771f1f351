import { Signal } from '@shared/signal'
import { SetMap } from '../../coordination/overlaps/set-map'
import type { Exchange } from './exchange'
import type { Sender } from './sender'

/** The requests that have had no answer yet, by agent. */
export class OpenExchanges {
  readonly emptied = new Signal()
  readonly #byAgent = new SetMap<string, Exchange>()

  get isEmpty(): boolean {
    return this.#byAgent.size === 0
  }

  add(exchange: Exchange): void {
    this.#byAgent.add(exchange.sender.agent.name, exchange)
  }

  readonly remove = (exchange: Exchange): void => {
    this.#byAgent.delete(exchange.sender.agent.name, exchange)
    if (this.isEmpty) this.emptied.emit()
  }

  /** The open requests of the sender's agent on the sender's connection. */
  of({ agent, connection }: Sender): Exchange[] {
    return [...this.#byAgent.get(agent.name)].filter(({ sender }) => sender.connection === connection)
  }
}
