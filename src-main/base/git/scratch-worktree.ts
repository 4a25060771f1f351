import { gitFields, runGit } from './run'

// A check must see every file, whatever the user's own checkout leaves out.
const WHOLE = ['core.sparseCheckout=false', 'submodule.recurse=false']

/** A linked worktree with no files yet. If git still lists a deleted worktree at `dir`, this replaces it. */
export async function addEmptyWorktree(repositoryDir: string, dir: string, commit: string): Promise<void> {
  const args = ['worktree', 'add', '--quiet', '--force', '--force', '--detach', '--no-checkout', dir, commit]
  await runGit(repositoryDir, args, { config: WHOLE })
}

/** Makes the files those of `commit`, and deletes all others but the ignored ones and `keep`. Only for our own scratch. */
export async function overwriteWorktree(
  dir: string,
  commit: string,
  keep: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  // Named outright, so that git never looks for a repository in the folders above.
  const options = { config: WHOLE, signal, env: { GIT_DIR: '.git' } }
  await runGit(dir, ['checkout', '--quiet', '--force', '--detach', commit], options)
  const kept = keep.map((file) => `--exclude=/${file.replace(/[\\*?[ ]/g, '\\$&')}`)
  await runGit(dir, ['clean', '--quiet', '--force', '--force', '-d', ...kept], options)
}

/** What is neither tracked nor ignored. A folder with nothing tracked in it stands for its files. */
export function untrackedEntries(dir: string): Promise<string[]> {
  return gitFields(dir, ['ls-files', '-z', '--others', '--directory', '--exclude-standard'])
}
