import { rawChange } from './diff-tree'
import type { Change } from './entries'
import { nameText } from './names'
import { gitText, runGit } from './run'

const RAW_DIFF = ['--raw', '--root', '--no-renames', '--ignore-submodules=none']
const BRANCH_LOG = ['log', '--first-parent', '--diff-merges=first-parent', ...RAW_DIFF]
// Parsing this much holds up the host for about a tenth of a second.
const MAX_LISTING_BYTES = 16 << 20

type Logged<File> = Pick<BranchCommit, 'commit' | 'parent' | 'author'> & { text: string; files: File[] }

/** A commit as it changed its branch: a merge counts with all that it brought in. */
export interface BranchCommit {
  commit: string
  parent: string | null
  author: string
  subject: string
  paths: string[]
}

/** Reads `git log -z --raw` in the format `%H %P%n AUTHOR %x00 TEXT`. `readFile` makes what is kept of each file. */
function parseLog<File>(output: string, readFile: (meta: string, path: string) => File): Logged<File>[] {
  const commits: Logged<File>[] = []
  const fields = output.split('\0')
  for (let at = 0; at < fields.length - 1; at += 2) {
    const [field, text] = [(fields[at] ?? '').trimStart(), fields[at + 1] ?? '']
    if (field.startsWith(':')) commits.at(-1)?.files.push(readFile(field, text))
    else {
      const [ids = '', author = ''] = field.split('\n')
      const [commit = '', parent] = ids.split(' ')
      commits.push({ commit, parent: parent || null, author, text, files: [] })
    }
  }
  return commits
}

export function parseBranchCommits(output: string): BranchCommit[] {
  return parseLog(output, (_, path) => path).map(({ text, files, ...rest }) => ({
    ...rest,
    subject: text,
    paths: files,
  }))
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

export interface OwnCommit {
  commit: string
  parent: string | null
  /** As git stores it: `Name <address> seconds zone`. */
  author: string
  message: string
  changes: Change[]
}

/** The newest commit of `head`'s history that one of `others` holds too. */
export async function forkPoint(dir: string, head: string, others: readonly string[]): Promise<string | null> {
  if (others.includes(head)) return head
  return (others.length > 0 && (await gitText(dir, ['merge-base', head, ...others], { expect: [1] }))) || null
}

/** The newest commit of `head`'s history that a branch has ever been at, as far as its reflog tells. */
export async function formerTip(dir: string, ref: string, head: string): Promise<string | undefined> {
  return (await gitText(dir, ['merge-base', '--fork-point', ref, head], { expect: [1, 128] })) || undefined
}

/** The newest `limit` commits of `head` that none of `others` holds, merges aside, oldest first. */
export async function ownCommits(
  dir: string,
  head: string,
  others: readonly string[],
  limit: number,
): Promise<OwnCommit[]> {
  if (others.includes(head)) return []
  const format = ['-z', '--format=%H %P%n%an <%ae> %ad%x00%B', '--date=raw', '--encoding=UTF-8', '--no-notes']
  const range = ['--no-merges', '--topo-order', '--reverse', `--max-count=${limit}`, head, '--not', ...others, '--']
  const { stdout } = await runGit(dir, ['log', ...RAW_DIFF, '--no-abbrev', ...format, ...range])
  return parseLog(nameText(stdout), rawChange).map(({ text, files, ...rest }) => ({
    ...rest,
    message: text,
    changes: files,
  }))
}
