import { rawChange } from './diff-tree'
import type { Change } from './entries'
import { gitFields, gitText } from './run'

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
  const diff = ['--raw', '--root', '--no-abbrev', '--no-renames', '--ignore-submodules=none']
  const format = ['-z', '--format=%H %P%n%an <%ae> %ad%x00%B', '--date=raw', '--encoding=UTF-8', '--no-notes']
  const range = ['--no-merges', '--topo-order', '--reverse', `--max-count=${limit}`, head, '--not', ...others, '--']
  const fields = await gitFields(dir, ['log', ...diff, ...format, ...range])
  const commits: OwnCommit[] = []
  for (let at = 0; at < fields.length; at += 2) {
    const [field, value] = [(fields[at] ?? '').trimStart(), fields[at + 1] ?? '']
    if (field.startsWith(':')) commits.at(-1)?.changes.push(rawChange(field, value))
    else {
      const [ids = '', author = ''] = field.split('\n')
      const [commit = '', parent] = ids.split(' ')
      commits.push({ commit, parent: parent || null, author, message: value, changes: [] })
    }
  }
  return commits
}
