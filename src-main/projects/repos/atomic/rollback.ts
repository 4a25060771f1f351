import fs from 'node:fs'
import path from 'node:path'
import { Failure } from '@shared/failure'
import { foldersAbove } from '@shared/paths'
import type { Rollback } from '@shared/repos'
import { changesBetween } from '../../../base/git/diff-tree'
import { MODE } from '../../../base/git/entries'
import { untrackedFiles } from '../../../base/git/ls-files'
import { onDisk } from '../../../base/git/names'
import { setRefs } from '../../../base/git/refs'
import { Repository } from '../../../base/git/repository'
import { commitAt, resetTracked } from '../../../base/git/reset'
import { gitText } from '../../../base/git/run'
import { unmarkFiles } from '../../../base/git/index-marks'
import { filesInTheWay, storeFiles, storeTracked, writeStash } from '../../../base/git/stash'
import { readStatus } from '../../../base/git/status'
import { newlyMarked } from './later-work'
import type { Reached } from './records'
import { requireRepositoryAt } from '../visit'

const KEPT_REFS = 'refs/swarmdeck/rollback'
const MAX_LISTED_COMMITS = 200
// Removing a .gitignore that the command wrote can bring more files to light, and so on.
const MAX_SWEEPS = 8

export type Kept = Omit<Rollback['restored'][number], 'project'>

export function describeKept({ stash, replaced_commits: [newest] }: Kept): string | undefined {
  const parts = [stash && `files in the stash ${stash}`, newest && `commits up to ${newest}`].filter(Boolean)
  return parts.length > 0 ? `Kept: ${parts.join(', ')}.` : undefined
}

/** Puts a project back. It notes what it saves in `kept` as it goes, so that a failure can still say where that is. */
export async function restore(before: Reached, kept: Kept, message: string): Promise<void> {
  const { dir } = before
  requireRepositoryAt(dir)
  const repository = new Repository(dir)
  await unmarkFiles(dir, await newlyMarked(before))
  const now = await readStatus(dir)
  const tip = before.branch === null ? null : await commitAt(dir, `refs/heads/${before.branch}`)
  const tracked = await storeTracked(dir)
  const goal = await repository.treeish(before.commit)
  const differences = await changesBetween(repository, goal, tracked.disk)
  refuseRepositories(differences.filter((one) => one.mode === MODE.submodule).map((one) => `${one.path}/`))

  // What `tracked` holds is saved already, though the reset will make some of it untracked.
  const saved = new Set(differences.filter((one) => one.blob !== null).map((one) => one.path))
  let untracked: string | undefined
  const save = async (files: string[], changed = false): Promise<void> => {
    refuseRepositories(files)
    const unsaved = [...new Set(files)].filter((file) => !saved.has(file))
    if (unsaved.length === 0 && !changed) return
    if (unsaved.length > 0) untracked = await storeFiles(dir, unsaved, untracked)
    const stash = await writeStash(repository, { head: now.commit, tracked, untracked, message })
    const outdated: [string, null][] = kept.stash ? [[`${KEPT_REFS}/${kept.stash}`, null]] : []
    await setRefs(dir, [[`${KEPT_REFS}/${stash}`, stash], ...outdated])
    kept.stash = stash
    for (const file of unsaved) saved.add(file)
  }

  const inTheWay = await filesInTheWay(dir, tracked.disk, goal)
  await save([...(await untrackedFiles(dir)), ...inTheWay], now.files.length > 0)
  kept.replaced_commits = await keepCommits(dir, [tip, now.branch === null ? now.commit : null], before.commit)
  await resetTracked(repository, before, tip, message)

  // Only now do the project's own ignore rules apply again, so that what was ignored before the batch stays.
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const files = await untrackedFiles(dir)
    if (files.length === 0) break
    await save(files)
    await remove(dir, files)
  }
  const [left] = (await readStatus(dir)).files
  if (left) throw new Failure('rollback_failed', `It is back on its commit, but "${left.path}" still differs.`)
}

function refuseRepositories(files: readonly string[]): void {
  const inner = files.find((file) => file.endsWith('/'))
  if (inner) throw new Failure('rollback_failed', `"${inner}" is a git repository, which a stash cannot hold.`)
}

async function keepCommits(dir: string, tips: (string | null)[], goal: string | null): Promise<string[]> {
  const leaving = [...new Set(tips)].filter((tip) => tip !== null).filter((tip) => tip !== goal)
  if (leaving.length === 0) return []
  await setRefs(
    dir,
    leaving.map((tip) => [`${KEPT_REFS}/${tip}`, tip]),
  )
  const range = [...leaving, ...(goal ? [`^${goal}`] : [])]
  const listing = await gitText(dir, ['rev-list', '--topo-order', `--max-count=${MAX_LISTED_COMMITS}`, ...range, '--'])
  return listing.split('\n').filter(Boolean)
}

async function remove(dir: string, files: readonly string[]): Promise<void> {
  for (const file of files) await fs.promises.rm(onDisk(path.join(dir, file)), { force: true })
  const folders = [...new Set(files.flatMap(foldersAbove))].toSorted().toReversed()
  // A folder that still holds something is meant to stay.
  for (const folder of folders) await fs.promises.rmdir(onDisk(path.join(dir, folder))).catch(() => {})
}
