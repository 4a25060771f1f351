import fs from 'node:fs'
import path from 'node:path'
import { LRUCache } from 'lru-cache'
import { namesIn, readStateFile, statIfPresent } from './files'
import type { Repository } from './repository'
import { gitText } from './run'

// A reftable repository keeps only this in its HEAD file.
const PLACEHOLDER = 'refs/heads/.invalid'
// Every batch asks about every worktree, and few of them have changed.
const answers = new LRUCache<string, string>({ max: 5000 })

/** A folder with files checked out: the repository's own, or a linked worktree. */
export interface Checkout {
  dir: string
  gitDir: string
}

/** Whether a git folder is a store with no files checked out of its own. */
export function isBare(gitDir: string): boolean {
  // A read that fails is costly, and the second file is seldom there.
  const names = ['config', 'config.worktree'].filter((name) => fs.existsSync(path.join(gitDir, name)))
  const configs = names.map((name) => readStateFile(gitDir, name) ?? '')
  return configs.some((text) => /^\s*bare\s*=\s*true\b/im.test(text)) && fs.existsSync(path.join(gitDir, 'objects'))
}

/** Read from git's own files, since this is asked for every batch. Folders deleted by hand are left out. */
export function checkoutsOf({ dir, gitDir, commonDir }: Repository): Checkout[] {
  const linked = linkedCheckoutsOf(commonDir)
  const own = gitDir === commonDir ? dir : path.basename(commonDir) === '.git' && path.dirname(commonDir)
  return own && !isBare(commonDir) ? [{ dir: own, gitDir: commonDir }, ...linked] : linked
}

export function linkedCheckoutsOf(commonDir: string): Checkout[] {
  const checkouts: Checkout[] = []
  const linked = path.join(commonDir, 'worktrees')
  for (const name of namesIn(linked)) {
    const gitDir = path.join(linked, name)
    const link = readStateFile(gitDir, 'gitdir')
    if (link && statIfPresent(path.resolve(gitDir, link)))
      checkouts.push({ dir: path.dirname(path.resolve(gitDir, link)), gitDir })
  }
  return checkouts
}

/** Where reftable keeps the refs of this git folder. With the files backend there is no such folder. */
export function reftableOf(gitDir: string): string {
  return path.join(gitDir, 'reftable')
}

export function usesReftable(gitDir: string): boolean {
  return fs.existsSync(reftableOf(gitDir))
}

/** Asks git about a checkout's own refs, even if its folder has been deleted. Each write renames reftable's tables. */
async function askReftable({ gitDir }: Checkout, args: readonly string[], input?: string): Promise<string> {
  const tables = readStateFile(reftableOf(gitDir), 'tables.list')
  if (!tables) return ''
  const key = [gitDir, tables, ...args].join('\0')
  const answer = answers.get(key) ?? (await gitText(gitDir, ['--git-dir=.', ...args], { input, expect: [1] }))
  answers.set(key, answer)
  return answer
}

/** The full ref that HEAD names, or `undefined` if it is detached, or its worktree is being made or removed. */
export async function headRefOf(checkout: Checkout): Promise<string | undefined> {
  const ref = /^ref: (.+)$/.exec(readStateFile(checkout.gitDir, 'HEAD') ?? '')?.[1]
  if (ref !== PLACEHOLDER) return ref
  const ask = async (): Promise<string | undefined> =>
    (await askReftable(checkout, ['symbolic-ref', '--quiet', 'HEAD'])) || undefined
  // The worktree may have become whole since git failed.
  return ask().catch(() => (isInFlux(checkout) ? undefined : ask()))
}

/** Git writes a new worktree's index last, and deletes an old worktree's folder first. */
function isInFlux({ dir, gitDir }: Checkout): boolean {
  return !fs.existsSync(path.join(dir, '.git')) || !fs.existsSync(path.join(gitDir, 'index'))
}

/** The commit of a detached HEAD. */
export async function detachedHeadOf(checkout: Checkout): Promise<string | undefined> {
  const written = readStateFile(checkout.gitDir, 'HEAD')
  return written?.startsWith('ref: ') ? askReftable(checkout, ['rev-parse', '--verify', 'HEAD']) : written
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

// A rebase comes first, because it may stop at a cherry-pick or a merge of its own.
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
}

/** The unfinished operation that git's files show. */
function operationIn({ gitDir }: Checkout): string | undefined {
  return Object.entries(OPERATIONS).find(([file]) => fs.existsSync(path.join(gitDir, file)))?.[1]
}

/** The unfinished git operation in this checkout, if there is one. */
export async function unfinishedOperation(checkout: Checkout): Promise<string | undefined> {
  const found = operationIn(checkout)
  if (found) return found
  // With reftable, these two are refs and not files.
  const refs = await askReftable(checkout, ['cat-file', '--batch-check=found'], 'CHERRY_PICK_HEAD\nREVERT_HEAD\n')
  return [OPERATIONS.CHERRY_PICK_HEAD, OPERATIONS.REVERT_HEAD][refs.split('\n').indexOf('found')]
}
