import { nameText } from './names'
import { runGit } from './run'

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
  const diff = ['--raw', '--root', '--no-renames', '--diff-merges=first-parent', '--ignore-submodules=none']
  const format = ['-z', '--format=%H %P%n%an%x00%s', '--encoding=UTF-8', '--no-notes', '--reverse']
  const args = ['log', '--first-parent', ...diff, ...format, head, ...(since ? [`^${since}`] : []), '--']
  return parseBranchCommits(nameText((await runGit(dir, args)).stdout))
}
