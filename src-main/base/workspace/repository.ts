import fs from 'node:fs'
import path from 'node:path'
import { commonDirOf, gitDirOf } from '../git/repository'

export function isInside(outer: string, inner: string): boolean {
  return inner === outer || inner.startsWith(outer.endsWith(path.sep) ? outer : outer + path.sep)
}

/**
 * The git folder of `dir`, a real location, if it is the top of a checkout of its own. Git would pass over a damaged
 * `.git` and act on the repository around it, so that does not count, and nor does a link to another checkout's.
 */
export function ownGitDirOf(dir: string): string | undefined {
  const own = path.join(dir, '.git')
  if (!fs.existsSync(own)) return undefined
  if (fs.lstatSync(own).isDirectory()) return holds(own, 'HEAD', 'objects', 'refs') ? own : undefined
  const linked = realIfPresent(gitDirOf(dir))
  return linked && path.basename(linked) !== '.git' && holds(linked, 'HEAD') ? linked : undefined
}

/** The real location of the folder that all worktrees of a repository share. */
export function realCommonDirOf(gitDir: string): string {
  return realIfPresent(commonDirOf(gitDir)) ?? gitDir
}

function holds(dir: string, ...names: string[]): boolean {
  return names.every((name) => fs.existsSync(path.join(dir, name)))
}

function realIfPresent(folder: string): string | undefined {
  return fs.existsSync(folder) ? fs.realpathSync.native(folder) : undefined
}
