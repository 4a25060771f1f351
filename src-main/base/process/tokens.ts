import { hash, randomBytes } from 'node:crypto'
import { TOKEN_PREFIX } from '@shared/token-shape'

/** Every secret that we hand out has this one shape, so that it can be kept out of the journal and the log. */
export function newToken(): string {
  return TOKEN_PREFIX + randomBytes(24).toString('hex')
}

export function hashToken(token: string): string {
  return hash('sha256', token)
}
