import fs from 'node:fs'
import path from 'node:path'
import type { Repository } from './repository'
import { gitText, runGit } from './run'

/** Where a checkout stands. */
export interface Position {
  /** Null when HEAD is detached. */
  branch: string | null
  /** Null when there is no commit yet. */
  commit: string | null
}

// What `git reset` leaves behind of an unfinished operation, and the verb that forgets it.
const UNFINISHED: [file: string, verb: string][] = [
  ['rebase-apply/applying', 'am'],
  ['rebase-apply', 'rebase'],
  ['rebase-merge', 'rebase'],
  ['sequencer', 'cherry-pick'],
]

/** The commit that a ref names, or null if there is none. */
export async function commitAt(dir: string, ref: string): Promise<string | null> {
  return (await gitText(dir, ['rev-parse', '--verify', '--quiet', ref], { expect: [1] })) || null
}

/**
 * Puts HEAD, its branch, the index and the tracked files at `to`. Unlike `git reset --hard` it removes no file that
 * `to` lacks: those become untracked, or ignored again. `tip` is where the branch is known to be now.
 */
export async function resetTracked(
  repository: Repository,
  to: Position,
  tip: string | null,
  why: string,
): Promise<void> {
  const { dir, gitDir } = repository
  // First, because it fails with nothing changed if another git holds the index.
  await runGit(dir, ['read-tree', '--reset', await repository.treeish(to.commit)])
  const ref = `refs/heads/${to.branch}`
  if (to.branch === null) await runGit(dir, ['update-ref', '-m', why, '--no-deref', 'HEAD', to.commit ?? ''])
  else {
    const move = to.commit === null ? ['-d', ref] : [ref, to.commit]
    if (tip !== to.commit) await runGit(dir, ['update-ref', '-m', why, ...move, tip ?? ''])
    await runGit(dir, ['symbolic-ref', '-m', why, 'HEAD', ref])
  }
  for (const [file, verb] of UNFINISHED) if (fs.existsSync(path.join(gitDir, file))) await runGit(dir, [verb, '--quit'])
  await runGit(dir, ['reset', '--quiet', '--refresh'])
  const { stdout: differing } = await runGit(dir, ['diff-files', '-z', '--name-only', '--ignore-submodules'])
  await runGit(dir, ['checkout-index', '--force', '--index', '-z', '--stdin'], { input: differing })
}
