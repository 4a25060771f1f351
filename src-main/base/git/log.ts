import { nameText } from './names'
import { gitText, runGit } from './run'

const RAW_DIFF = ['--raw', '--root', '--no-renames', '--ignore-submodules=none']
const BRANCH_LOG = ['log', '--first-parent', '--diff-merges=first-parent', ...RAW_DIFF]
// Parsing this much holds up the host for about a tenth of a second.
const MAX_LISTING_BYTES = 16 << 20

/** A commit as it changed its branch: a merge counts with all that it brought in. */
export interface BranchCommit {
  commit: string
  parent: string | null
  author: string
  subject: string
  paths: string[]
}

export function parseBranchCommits(output: string): BranchCommit[] {
  const commits: BranchCommit[] = []
  const fields = output.split('\0')
  for (let at = 0; at < fields.length - 1; at += 2) {
    const field = (fields[at] ?? '').trimStart()
    if (field.startsWith(':')) commits.at(-1)?.paths.push(fields[at + 1] ?? '')
    else {
      const [ids = '', author = ''] = field.split('\n')
      const [commit = '', parent] = ids.split(' ')
      commits.push({ commit, parent: parent || null, author, subject: fields[at + 1] ?? '', paths: [] })
    }
  }
  return commits
}

/** The commits that led a branch to `head` and that `since` does not hold, oldest first. */
export async function branchCommits(dir: string, since: string | null, head: string): Promise<BranchCommit[]> {
  const format = ['-z', '--format=%H %P%n%an%x00%s', '--encoding=UTF-8', '--no-notes', '--reverse']
  const args = [...BRANCH_LOG, ...format, head, ...(since ? [`^${since}`] : []), '--']
  return parseBranchCommits(nameText((await runGit(dir, args)).stdout))
}

/** Up to `count` commits from `head` back along first parents, until one that `known` holds. Newest first. */
export async function newestCommits(
  dir: string,
  head: string,
  known: readonly string[],
  count: number,
): Promise<BranchCommit[]> {
  const format = ['-z', '--format=%H %P%n%x00', '--no-notes']
  const range = [`--max-count=${count}`, '--ignore-missing', head, ...known.map((commit) => `^${commit}`)]
  const args = [...BRANCH_LOG, ...format, ...range, '--']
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
