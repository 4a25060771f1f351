import { createHash, randomBytes } from 'node:crypto'
import { TOKEN_PREFIX } from '@shared/token-shape'

/** Every secret that we hand out has this one shape, so that it can be kept out of the journal and the log. */
export function newToken(): string {
  return TOKEN_PREFIX + randomBytes(24).toString('hex')
}

export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('hex')
}
