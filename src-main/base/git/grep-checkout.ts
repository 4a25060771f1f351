import { Failure, messageOf } from '@shared/failure'
import { LACKS_PERL, type Match, PLAIN } from './grep-commit'
import { gitNotStarted, startGit } from './run'

// Enough to recognise a line, and little of a minified file.
const MAX_TEXT_LENGTH = 300
// Room for the longest path before the text. What a line has beyond this is dropped as it arrives.
const MAX_RECORD_LENGTH = 8192

export interface CheckoutGrep {
  /** A Perl regular expression, or a POSIX extended one for a git that was built without those. */
  pattern: string
  globs: readonly string[]
  /** Search the files that are not ignored, in place of those that are tracked. */
  untracked: boolean
  /** Git is stopped once it has found this many. */
  limit: number
  signal: AbortSignal
}

/** Matching lines of the files on disk. Repositories inside this one are not entered. */
export function grepCheckout(dir: string, grep: CheckoutGrep): Promise<Match[]> {
  return grepWith('-P', dir, grep).catch((error: unknown) => {
    if (messageOf(error).includes(LACKS_PERL)) return grepWith('-E', dir, grep)
    throw error
  })
}

function grepWith(
  syntax: string,
  dir: string,
  { pattern, globs, untracked, limit, signal }: CheckoutGrep,
): Promise<Match[]> {
  const what = [...(untracked ? ['--untracked'] : []), `--max-count=${limit}`, syntax, '-e', pattern]
  const args = [...PLAIN, ...what, '--', ...globs.map((glob) => `:(glob)${glob}`)]
  return new Promise((resolve, reject) => {
    signal.throwIfAborted()
    const child = startGit(dir, args, { env: { GIT_LITERAL_PATHSPECS: undefined } })
    const stop = (): void => void child.kill()
    const matches: Match[] = []
    let pending = ''
    let words = ''
    signal.addEventListener('abort', stop)
    child.on('error', (error) => reject(gitNotStarted(dir, error)))
    child.stdin.end()
    child.stderr.setEncoding('utf8').on('data', (text: string) => (words = (words + text).slice(-MAX_RECORD_LENGTH)))
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      pending += chunk
      let read = 0
      for (const [record, path = '', line, text = ''] of pending.matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/gy)) {
        read += record.length
        if (matches.length < limit) matches.push({ path, line: Number(line), text: shortened(text) })
      }
      pending = pending.slice(read, read + MAX_RECORD_LENGTH)
      if (matches.length === limit) stop()
    })
    child.on('close', (code) => {
      signal.removeEventListener('abort', stop)
      if (signal.aborted) reject(signal.reason)
      else if (matches.length === limit || code === 0 || code === 1) resolve(matches)
      else reject(new Failure('git_failed', `git grep failed: ${words.trim() || `exit status ${code}`}`))
    })
  })
}

function shortened(text: string): string {
  return text.length > MAX_TEXT_LENGTH
    ? `${text.slice(0, MAX_TEXT_LENGTH).replace(/\p{Cs}$/u, '')}…`
    : text.replace(/\r$/, '')
}
