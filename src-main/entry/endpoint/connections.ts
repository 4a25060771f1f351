import { LRUCache } from 'lru-cache'
import { newConnection } from '../../base/agents/relay-process'
import { HttpError } from './errors'

const ID = /^(?:conn|relay)_[0-9a-z]{12}\.(.+)$/
const REMEMBERED_ENDS = 10_000

export function isConnectionOf(id: string, agent: string): boolean {
  return ID.exec(id)?.[1] === agent
}

/**
 * A connection is only its id, which names its agent. So an idle one holds no memory and needs no expiry, and a
 * client carries on with its old id after a restart.
 */
export class Connections {
  readonly #ended = new LRUCache<string, true>({ max: REMEMBERED_ENDS })

  open(agent: string): string {
    return newConnection(agent)
  }

  check(id: string | undefined, agent: string): string | undefined {
    if (id === undefined || (isConnectionOf(id, agent) && !this.#ended.has(id))) return id
    throw new HttpError(404, 'This connection has ended, or is not yours. Send initialize to open a new one.')
  }

  end(id: string): void {
    this.#ended.set(id, true)
  }
}
