import fs from 'node:fs'
import { inspect } from 'node:util'
import { withoutTokens } from '@shared/token-shape'

// With the one older file that is kept, weeks of ordinary use.
const MAX_FILE_BYTES = 4 << 20

/** The host's log, for what goes wrong with no caller to tell. */
export interface Log {
  info(message: string): void
  error(message: string, error?: unknown): void
}

/** A log that moves to `FILE.1` when it is full. Lines are rare, so each is on its way to disk at once. */
export function rotatingLog(file: string, maxBytes = MAX_FILE_BYTES): Log {
  const write = (level: string, message: string): void => {
    try {
      if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) >= maxBytes) fs.renameSync(file, `${file}.1`)
      fs.appendFileSync(file, `${new Date().toISOString()} ${level} ${withoutTokens(message)}\n`, { mode: 0o600 })
    } catch {
      // A full disk must not turn one failure into two.
    }
  }
  return {
    info: (message) => write('info', message),
    error: (message, error) => write('error', error === undefined ? message : `${message}\n${inspect(error)}`),
  }
}
