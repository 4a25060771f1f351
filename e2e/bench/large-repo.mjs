import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { importedCommit, run } from './rig.mjs'

// About as in the Linux kernel, which has 15. Each folder costs a watch.
const FILES_PER_FOLDER = 20
const FOLDERS_PER_PACKAGE = 50
// A prime, so that the commits are spread over the folders.
const STRIDE = 7919
// Git reads a file again at every look until the index is written in a later second than that file.
const SETTLE_MS = 1100

export function largeFile(n) {
  const folder = Math.floor(n / FILES_PER_FOLDER)
  return `packages/p${Math.floor(folder / FOLDERS_PER_PACKAGE)}/m${folder}/f${n}.ts`
}

/** The text of a file, which `version` changes in one line. */
export function largeText(n, version = 0) {
  return `export const value${n} = '${version}'\n${'// A line that every file has.\n'.repeat(19)}`
}

/** A checked-out repository. Its first commit has all the files, and each later commit changes one. */
export async function largeRepo(rig, files, commits, extra = {}) {
  const dir = path.join(rig.root, 'large')
  rig.git(rig.root, ['init', '--quiet', '--initial-branch=main', dir])
  const all = Array.from({ length: files }, (_, n) => [largeFile(n), largeText(n)])
  const later = Array.from({ length: commits - 1 }, (_, turn) => {
    const n = (turn * STRIDE) % files
    return importedCommit('Change', [[largeFile(n), largeText(n, turn + 1)]])
  })
  const stream = importedCommit('Begin', [...all, ...Object.entries(extra)]) + later.join('')
  // With its default, the allocator gives zlib's memory back to the system after every object.
  const env = { ...rig.env, MALLOC_TRIM_THRESHOLD_: String(1 << 28) }
  const importing = run('git', ['fast-import', '--quiet'], { cwd: dir, env })
  importing.child.stdin.end(stream)
  await importing
  rig.git(dir, ['reset', '--quiet', '--hard'])
  return dir
}

/** Brings checkouts to the state of those that have been in use for a while. */
export async function settle(rig, ...dirs) {
  await pause(SETTLE_MS)
  for (const dir of dirs) rig.git(dir, ['update-index', '--refresh', '--force-write-index'])
}

/**
 * Linked worktrees with folders of their own, whose files are hard links to the checkout's. That is several times
 * quicker than writing them. Only the files named in `own` are copies, and may be edited.
 */
export async function linkedWorktrees(rig, dir, count, own) {
  const trees = Array.from({ length: count }, (_, n) => path.join(rig.root, `tree${n}`))
  for (const tree of trees) rig.git(dir, ['worktree', 'add', '--quiet', '--detach', '--no-checkout', tree])
  await Promise.all(trees.map((tree) => run('cp', ['-al', path.join(dir, 'packages'), tree])))
  for (const tree of trees) {
    for (const file of own) {
      fs.rmSync(path.join(tree, file))
      fs.copyFileSync(path.join(dir, file), path.join(tree, file))
    }
  }
  await settle(rig, dir)
  for (const tree of trees)
    fs.copyFileSync(path.join(dir, '.git/index'), path.join(dir, '.git/worktrees', path.basename(tree), 'index'))
  return trees
}
