import fs from 'node:fs'
import path from 'node:path'
import type { Repository } from '../../base/git/repository'

/** The git hooks that can refuse a commit. */
const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg']

/** The hooks that `git commit` would run in this repository, and a land does not. */
export async function commitHooksOf(repository: Repository): Promise<string[]> {
  const named = (await repository.config()).file('core.hookspath')
  const folder = named === undefined ? path.join(repository.commonDir, 'hooks') : path.resolve(repository.dir, named)
  return COMMIT_HOOKS.filter((name) => isRunnable(path.join(folder, name)))
}

function isRunnable(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK)
    return true
  } catch {
    return false
  }
}
