import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import { hashToken, newToken } from '../../base/process/tokens'
import type { Store } from '../../base/store/database'

// A host that was started in the morning may be looked at in the evening.
const CODE_LIFE_MS = 24 * 3_600_000
const TOKEN_LIFE_MS = 30 * 86_400_000
const MAX_CODES = 64
const MAX_TOKENS = 64

/** Who may use the operator API. An agent's token is never admitted. */
export class OperatorAccess {
  /** For the command line and a window that attaches. It is good for this run of the host alone. */
  readonly localToken = newToken()
  readonly #codes = new LRUCache<string, true>({ max: MAX_CODES, ttl: CODE_LIFE_MS })

  constructor(private readonly store: Store) {}

  newCode(): string {
    const code = newToken()
    this.#codes.set(hashToken(code), true)
    return code
  }

  /** A browser's token, for a code that has not been used. */
  exchange(code: string): string | undefined {
    if (!this.#codes.has(hashToken(code))) return undefined
    const token = newToken()
    this.store.transaction(() => {
      this.store.run('INSERT INTO operator_tokens (hash, issued_at) VALUES (?, ?)', hashToken(token), Date.now())
      this.store.run('DELETE FROM operator_tokens WHERE rowid <= last_insert_rowid() - ?', MAX_TOKENS)
    })
    this.#codes.delete(hashToken(code))
    return token
  }

  admits(token: string): boolean {
    const hash = hashToken(token)
    if (hash === hashToken(this.localToken)) return true
    const sql = 'SELECT hash FROM operator_tokens WHERE hash = ? AND issued_at > ?'
    return this.store.get(z.object({}), sql, hash, Date.now() - TOKEN_LIFE_MS) !== undefined
  }
}
