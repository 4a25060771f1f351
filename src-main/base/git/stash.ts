import path from 'node:path'
import { HOST_ADDRESS, HOST_NAME } from './fast-import'
import { namesIn, statIfPresent } from './files'
import type { Repository } from './repository'
import { gitFields, gitText, runGit } from './run'
import { withScratchIndex } from './snapshot'

const HOST_IDENTITY = [`user.name=${HOST_NAME}`, `user.email=${HOST_ADDRESS}`]

/** The trees of a stash: the index, and the tracked files as they are on disk. */
interface TrackedTrees {
  index: string
  disk: string
}

/** Stores both trees without touching the checkout. Unlike `git stash`, this takes unmerged files, as on disk. */
export function storeTracked(dir: string): Promise<TrackedTrees> {
  return withScratchIndex(dir, async (options) => {
    const index = await gitText(dir, ['write-tree'], { ...options, expect: [128] })
    await runGit(dir, ['add', '--update'], options)
    const disk = await gitText(dir, ['write-tree'], options)
    return { index: index || disk, disk }
  })
}

/** Stores files, ignored or not, on top of the tree `onto`, and returns the new tree. */
export function storeFiles(dir: string, files: readonly string[], onto?: string): Promise<string> {
  return withScratchIndex(undefined, async (options) => {
    if (onto) await runGit(dir, ['read-tree', onto], options)
    const input = files.map((file) => `${file}\0`).join('')
    await runGit(dir, ['update-index', '--add', '--replace', '-z', '--stdin'], { ...options, input })
    return gitText(dir, ['write-tree'], options)
  })
}

/** Untracked files, ignored ones too, that checking out `to` over the tree `from` would overwrite or remove. */
export async function filesInTheWay(dir: string, from: string, to: string): Promise<string[]> {
  const added = await gitFields(dir, ['diff-tree', '-r', '-z', '--name-only', '--diff-filter=A', from, to])
  return [...new Set(added.flatMap((file) => occupants(dir, file)))]
}

function occupants(dir: string, file: string): string[] {
  let at = ''
  for (const name of file.split('/')) {
    at = path.posix.join(at, name)
    const stats = statIfPresent(path.join(dir, at))
    if (!stats) return []
    if (!stats.isDirectory()) return [at]
  }
  const names = namesIn(path.join(dir, file))
  return names.includes('.git') ? [`${file}/`] : names.flatMap((name) => occupants(dir, `${file}/${name}`))
}

/** Writes a commit of the shape that `git stash -u` makes, which `git stash apply` takes. The stash list stays as it is. */
export async function writeStash(
  repository: Repository,
  stash: { head: string | null; tracked: TrackedTrees; untracked?: string; message: string },
): Promise<string> {
  const { head, tracked, untracked, message } = stash
  const commit = (tree: string, parents: string[], text: string): Promise<string> =>
    gitText(repository.dir, ['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree], {
      input: text,
      config: ['core.fsync=loose-object', ...HOST_IDENTITY],
    })
  const base = head ?? (await commit(await repository.treeish(null), [], 'Before the first commit'))
  const parents = [base, await commit(tracked.index, [base], `index: ${message}`)]
  if (untracked) parents.push(await commit(untracked, [], `untracked files: ${message}`))
  return commit(tracked.disk, parents, message)
}
