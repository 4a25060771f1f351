import fs from 'node:fs'
import path from 'node:path'
import { readStateFile, statIfPresent } from './files'
import type { Repository } from './repository'
import { gitText } from './run'

/** A folder with files checked out: the repository's own, or a linked worktree. */
export interface Checkout {
  dir: string
  gitDir: string
}

/** Read from git's own files, since this is asked for every batch. Folders deleted by hand are left out. */
export function checkoutsOf(repository: Repository): Checkout[] {
  const { commonDir } = repository
  const checkouts: Checkout[] = []
  if (repository.gitDir === commonDir) checkouts.push({ dir: repository.dir, gitDir: commonDir })
  else if (path.basename(commonDir) === '.git') checkouts.push({ dir: path.dirname(commonDir), gitDir: commonDir })
  const linked = path.join(commonDir, 'worktrees')
  for (const name of statIfPresent(linked) ? fs.readdirSync(linked) : []) {
    const gitDir = path.join(linked, name)
    const link = readStateFile(gitDir, 'gitdir')
    if (link && statIfPresent(path.resolve(gitDir, link)))
      checkouts.push({ dir: path.dirname(path.resolve(gitDir, link)), gitDir })
  }
  return checkouts
}

/** The full ref that HEAD names, or `undefined` if it is detached. */
export async function headRefOf(checkout: Checkout): Promise<string | undefined> {
  const ref = /^ref: (.+)$/.exec(readStateFile(checkout.gitDir, 'HEAD') ?? '')?.[1]
  // A reftable repository keeps only this placeholder in the file.
  if (ref !== 'refs/heads/.invalid') return ref
  return (await gitText(checkout.dir, ['symbolic-ref', '--quiet', 'HEAD'], { expect: [1] })) || undefined
}

/** The branches that a rebase or bisect in this checkout will come back to. HEAD is detached meanwhile. */
export function branchesSetAside({ gitDir }: Checkout): { ref: string; operation: string }[] {
  const rebased = ['rebase-merge/head-name', 'rebase-apply/head-name', 'rebase-merge/update-refs']
    .filter((file) => fs.existsSync(path.join(gitDir, file)))
    .flatMap((file) => readStateFile(gitDir, file)?.split('\n') ?? [])
    .filter((line) => line.startsWith('refs/heads/'))
    .map((ref) => ({ ref, operation: 'rebase' }))
  const bisected = fs.existsSync(path.join(gitDir, 'BISECT_START')) && readStateFile(gitDir, 'BISECT_START')
  return bisected ? [...rebased, { ref: `refs/heads/${bisected}`, operation: 'bisect' }] : rebased
}

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
}

/** The unfinished git operation in this checkout, if there is one. */
export function operationIn({ gitDir }: Checkout): string | undefined {
  return Object.entries(OPERATIONS).find(([file]) => fs.existsSync(path.join(gitDir, file)))?.[1]
}
