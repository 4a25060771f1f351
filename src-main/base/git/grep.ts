import { Failure, messageOf } from '@shared/failure'
import { gitNotStarted, type GitResult, runGit, startGit } from './run'

// Room for many pages of matches, even among the long lines of minified files.
const MAX_OUTPUT_BYTES = 8 << 20
const LACKS_PERL = 'USE_LIBPCRE'
const PLAIN = [
  'grep',
  '-z',
  '-I',
  '--line-number',
  '--no-column',
  '--no-color',
  '--no-textconv',
  '--no-recurse-submodules',
]

export interface Match {
  path: string
  line: number
  text: string
}

export interface Matches {
  matches: Match[]
  /** There were more than could be read. */
  truncated: boolean
}

export interface Pattern {
  text: string
  literal: boolean
  ignoreCase: boolean
}

function parseMatches({ stdout, truncated }: GitResult, commit: string): Matches {
  const matches = [...stdout.toString().matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n?/gy)].map(
    ([, name = '', line, text = '']) => ({
      path: name.slice(commit.length + 1),
      line: Number(line),
      text: text.replace(/\r$/, ''),
    }),
  )
  return { matches, truncated }
}

/** The lines at or below `path` that match. A git built without Perl expressions takes POSIX extended ones. */
export async function grepCommit(
  dir: string,
  commit: string,
  path: string,
  pattern: Pattern,
  signal: AbortSignal,
): Promise<Matches> {
  const grep = (syntax: string): Promise<GitResult> => {
    const what = [syntax, ...(pattern.ignoreCase ? ['-i'] : []), '-e', pattern.text]
    const args = [...PLAIN, ...what, commit, '--', ...(path ? [path] : [])]
    return runGit(dir, args, { signal, expect: [1, 128], cutAfterBytes: MAX_OUTPUT_BYTES })
  }
  let result = await grep(pattern.literal ? '-F' : '-P')
  if (result.stderr.includes(LACKS_PERL)) result = await grep('-E')
  // Git goes on past a file that it cannot read, and exits as if that had no match.
  const unreadable = /^error: (.*unable to read.*)/m.exec(result.stderr)
  if (unreadable) throw new Failure('git_failed', `git grep failed in ${dir}: ${unreadable[1]}`)
  if (result.exitCode !== 128) return parseMatches(result, commit)
  const words = result.stderr.trim().replace(/^fatal: /, '')
  if (!words.includes(`'${pattern.text}'`)) throw new Failure('git_failed', `git grep failed in ${dir}: ${words}`)
  throw new Failure('bad_pattern', `The pattern is not a regular expression: ${words}`, {
    hint: 'Escape its special characters, or pass literal: true.',
  })
}

/** Each place where one of `words` stands as a whole word. A match's text is that word. */
export async function grepWords(
  dir: string,
  commit: string,
  words: readonly string[],
  signal: AbortSignal,
): Promise<Match[]> {
  const args = [...PLAIN, '-F', '-w', '-o', ...words.flatMap((word) => ['-e', word]), commit, '--']
  return parseMatches(await runGit(dir, args, { signal, expect: [1], cutAfterBytes: 1 << 20 }), commit).matches
}

// Enough to recognise a line, and little of a minified file.
const MAX_TEXT_LENGTH = 300
// Room for the longest path before the text. What a line has beyond this is dropped as it arrives.
const MAX_RECORD_LENGTH = 8192

interface CheckoutGrep {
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
