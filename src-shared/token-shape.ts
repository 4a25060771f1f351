/** Every secret that we hand out has one shape, so that it can be kept out of the journal, the log and exported runs. */
export const TOKEN_PREFIX = 'swd_'
// Also what is left of a token at the end of a text that was cut.
const TOKEN = /swd_(?:[0-9a-f]{48}|[0-9a-f]{8,47}$)/g

// Anything shorter would also be found in ordinary words.
const MIN_SECRET_LENGTH = 8
const secrets = new Set<string>()

/** Has `withoutTokens` also remove a secret of another shape, such as a forge's token. */
export function keepSecret(secret: string): void {
  if (secret.length >= MIN_SECRET_LENGTH) secrets.add(secret)
}

export function holdsSecret(text: string): boolean {
  return [...secrets].some((secret) => text.includes(secret))
}

export function withoutTokens(text: string): string {
  let clean = text.includes(TOKEN_PREFIX) ? text.replace(TOKEN, '[token]') : text
  for (const secret of secrets) clean = clean.replaceAll(secret, '[token]')
  return clean
}
