/** Every secret that we hand out has one shape, so that it can be kept out of the journal, the log and exported runs. */
export const TOKEN_PREFIX = 'swd_'
// Also what is left of a token at the end of a text that was cut.
const TOKEN = /swd_(?:[0-9a-f]{48}|[0-9a-f]{8,47}$)/g

export function withoutTokens(text: string): string {
  return text.includes(TOKEN_PREFIX) ? text.replace(TOKEN, '[token]') : text
}
