import fs from 'node:fs'
import path from 'node:path'

export function isInside(outer: string, inner: string): boolean {
  return inner === outer || inner.startsWith(outer.endsWith(path.sep) ? outer : outer + path.sep)
}

/**
 * The git folder of `dir`, a real location, if it is the top of a checkout of its own. Git would pass over a damaged
 * `.git` and act on the repository around it, so that does not count, and nor does a link to another checkout's.
 */
export function gitDirOf(dir: string): string | undefined {
  const own = path.join(dir, '.git')
  if (!fs.existsSync(own)) return undefined
  if (fs.lstatSync(own).isDirectory()) return holds(own, 'HEAD', 'objects', 'refs') ? own : undefined
  const linked = fs.statSync(own).isFile() ? pointedAt(own, dir) : fs.realpathSync.native(own)
  return linked && path.basename(linked) !== '.git' && holds(linked, 'HEAD') ? linked : undefined
}

/** The folder that all worktrees of a repository share. */
export function commonDirOf(gitDir: string): string {
  return pointedAt(path.join(gitDir, 'commondir'), gitDir) ?? gitDir
}

function holds(dir: string, ...names: string[]): boolean {
  return names.every((name) => fs.existsSync(path.join(dir, name)))
}

function pointedAt(pointer: string, base: string): string | undefined {
  if (!fs.existsSync(pointer)) return undefined
  const written = fs.readFileSync(pointer, 'utf8').replace(/^gitdir: /, '')
  const target = path.resolve(base, written.trimEnd())
  return fs.existsSync(target) ? fs.realpathSync.native(target) : undefined
}
