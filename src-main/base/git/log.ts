import { type BranchCommit, parseBranchCommits } from './branch-commits'
import { gitText, runGit } from './run'

// Parsing this much holds up the host for about a tenth of a second.
const MAX_LISTING_BYTES = 16 << 20

/** Up to `count` commits from `head` back along first parents, until one that `known` holds. Newest first. */
export async function newestCommits(
  dir: string,
  head: string,
  known: readonly string[],
  count: number,
): Promise<BranchCommit[]> {
  const diff = ['--raw', '--root', '--no-renames', '--diff-merges=first-parent', '--ignore-submodules=none']
  const format = ['-z', '--format=%H %P%n%x00', '--no-notes']
  const range = [`--max-count=${count}`, '--ignore-missing', head, ...known.map((commit) => `^${commit}`)]
  const args = ['log', '--first-parent', ...diff, ...format, ...range, '--']
  const { stdout, truncated } = await runGit(dir, args, { cutAfterBytes: MAX_LISTING_BYTES })
  const commits = parseBranchCommits(stdout.toString())
  // Copied, because a slice that is kept would keep the whole listing alive.
  return structuredClone(truncated ? commits.slice(0, -1) : commits)
}

export interface LogQuery {
  /** The empty path stands for every commit. */
  path: string
  author?: string
  skip: number
  count: number
}

/** The ids that `git log` would list. */
export async function listCommits(dir: string, head: string, query: LogQuery): Promise<string[]> {
  const { path, author, skip, count } = query
  const by = author === undefined ? [] : ['--basic-regexp', `--author=^${author.replace(/[\\.*[^$]/g, '\\$&')} <`]
  const args = ['rev-list', `--skip=${skip}`, `--max-count=${count}`, ...by, head, '--', ...(path ? [path] : [])]
  return (await gitText(dir, args)).split('\n').filter(Boolean)
}
