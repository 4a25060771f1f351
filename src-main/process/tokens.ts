import { createHash, randomBytes } from 'node:crypto'

const PREFIX = 'swd_'
// Also what is left of a token at the end of a text that was cut.
const TOKEN = /swd_(?:[0-9a-f]{48}|[0-9a-f]{8,47}$)/g

/** Every secret that we hand out has this one shape, so that it can be kept out of the journal and the log. */
export function newToken(): string {
  return PREFIX + randomBytes(24).toString('hex')
}

export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('hex')
}

export function withoutTokens(text: string): string {
  return text.includes(PREFIX) ? text.replace(TOKEN, '[token]') : text
}
