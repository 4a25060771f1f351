import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import { hashToken, newToken } from '../process/tokens'
import type { Store } from '../store/database'

// Each start of a relay under one name takes a token, and the oldest makes way.
const MAX_RELAY_TOKENS = 256
const CACHED_TOKENS = 20_000
const holderRow = z.object({ agent: z.string() })

/** Only hashes are stored, so the state folder opens no agent's door. */
export class AgentTokens {
  readonly #holders = new LRUCache<string, string>({ max: CACHED_TOKENS })
  /** The agents that have shown a token, until theirs are withdrawn. */
  readonly #signedIn = new Set<string>()

  constructor(private readonly store: Store) {}

  holder(token: string): string | undefined {
    const cached = this.#holders.get(token)
    if (cached !== undefined) return cached
    const hash = hashToken(token)
    const row = this.store.get(holderRow, 'SELECT agent FROM agent_tokens WHERE hash = ?', hash)
    if (!row) return undefined
    this.#holders.set(token, row.agent)
    this.#signedIn.add(row.agent)
    return row.agent
  }

  issue(agent: string, lasting: boolean): string {
    const token = newToken()
    const insert = 'INSERT INTO agent_tokens (hash, agent, lasting) VALUES (?, ?, ?)'
    this.store.run(insert, hashToken(token), agent, Number(lasting))
    const oldest = `DELETE FROM agent_tokens WHERE hash IN (SELECT hash FROM agent_tokens
      WHERE agent = ? AND lasting = 0 ORDER BY rowid DESC LIMIT -1 OFFSET ?)`
    if (this.store.run(oldest, agent, MAX_RELAY_TOKENS) > 0) this.#holders.clear()
    return token
  }

  /** `lasting`: only a token that the operator gave out counts, and none that was made for a process. */
  hasAny(agent: string, { lasting = false } = {}): boolean {
    if (!lasting && this.#signedIn.has(agent)) return true
    const sql = 'SELECT agent FROM agent_tokens WHERE agent = ? AND lasting >= ? LIMIT 1'
    return this.store.get(holderRow, sql, agent, Number(lasting)) !== undefined
  }

  withdraw(agent: string): void {
    this.store.run('DELETE FROM agent_tokens WHERE agent = ?', agent)
    this.#holders.clear()
    this.#signedIn.delete(agent)
  }
}
