/** The host's log, for what goes wrong with no caller to tell. It must never be given a token. */
export interface Log {
  info(message: string): void
  error(message: string, error?: unknown): void
}
