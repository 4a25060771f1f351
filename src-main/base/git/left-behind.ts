import type { Checkout } from './checkouts'
import { readStateFile } from './files'
import { OID } from './refs'
import { gitText } from './run'

// What an unfinished rebase has set aside: the commits that it began with, and the edits.
const SET_ASIDE = ['rebase-merge', 'rebase-apply'].flatMap((folder) => [`${folder}/orig-head`, `${folder}/autostash`])

/** The commits that only a worktree's own records lead to: it switched away from them, or is rebasing them. */
export async function commitsLeftBehind({ gitDir }: Checkout, head: string): Promise<string[]> {
  const git = (args: string[], input?: string): Promise<string> => gitText(gitDir, ['--git-dir=.', ...args], { input })
  const moves = await git(['log', '--walk-reflogs', '--format=%gs', 'HEAD', '--'])
  const left = [...moves.matchAll(/^checkout: moving from (\S+) to /gm)].map(([, from = '']) => from)
  const tips = new Set(
    [...left, ...SET_ASIDE.map((file) => readStateFile(gitDir, file) ?? '')].filter((tip) => OID.test(tip)),
  )
  if (tips.size === 0) return []
  const held = ['--not', head, '--branches', '--tags', '--remotes']
  const unheld = await git(['rev-list', '--ignore-missing', '--stdin', ...held], [...tips, ''].join('\n'))
  return unheld.split('\n').filter((commit) => tips.has(commit))
}
