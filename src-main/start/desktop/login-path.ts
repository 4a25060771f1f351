import path from 'node:path'
import { shellEnv } from 'shell-env'
import { within } from '../../base/async/waits'

// A shell that loads a version manager takes a second or two; one that waits for input never ends.
const SHELL_TIMEOUT_MS = 5000

/** An app started from the desktop lacks the PATH that the user's shell sets up. One started in a terminal has it. */
export async function adoptLoginPath(): Promise<void> {
  if (process.platform === 'win32' || (process.env.TERM ?? 'dumb') !== 'dumb') return
  const login = await within(shellEnv(), SHELL_TIMEOUT_MS)
  const folders = [login?.PATH, process.env.PATH].flatMap((list) => list?.split(path.delimiter) ?? [])
  process.env.PATH = [...new Set(folders)].filter(Boolean).join(path.delimiter)
}
