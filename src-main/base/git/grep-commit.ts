import { Failure } from '@shared/failure'
import { type GitResult, runGit } from './run'

// Room for many pages of matches, even among the long lines of minified files.
const MAX_OUTPUT_BYTES = 8 << 20
export const LACKS_PERL = 'USE_LIBPCRE'
export const PLAIN = [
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
