import { Failure } from '@shared/failure'

// What common file systems allow, with room left for the workspace's own location.
const MAX_PATH_BYTES = 2048
const MAX_NAME_BYTES = 255
// macOS ignores these characters in a name.
const INVISIBLE = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g
// Windows ignores dots, spaces and a stream name at the end, and knows `.git` as `git~1` too.
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:.*)?$/is
const ABSOLUTE = /^([/\\]|[a-z]:[/\\])/i
const ROOT_BASE = 'the workspace root'

export function badPath(path: string, why: string, base = ROOT_BASE): Failure {
  const shown = JSON.stringify(path.length > 200 ? `${path.slice(0, 200)}…` : path)
  return new Failure('bad_path', `The path ${shown} ${why}.`, {
    hint: `Paths are relative to ${base} and use "/", such as "src/app.ts".`,
  })
}

/** A path from an agent in its one spelling. The root, written `.`, gives the empty path. */
export function cleanPathOrRoot(path: string): string {
  return cleanPathIn(ROOT_BASE, path)
}

/** Cleans a path that is not relative to the workspace. In an error, `base` names what it is relative to. */
export function cleanPathIn(base: string, path: string): string {
  const bad = (why: string): Failure => badPath(path, why, base)
  if (path === '') throw bad('is empty')
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) throw bad(`is longer than ${MAX_PATH_BYTES} bytes`)
  if (ABSOLUTE.test(path)) throw bad('is absolute')
  if (/[\0\p{Cs}]/u.test(path)) throw bad('holds a character that no file name can')
  for (const name of path.split(/[/\\]/)) {
    if (name === '..') throw bad('has a ".." part')
    if (GIT_FOLDER.test(name.replace(INVISIBLE, ''))) throw bad("leads into git's own folder")
  }
  const names = path.split('/').filter((name) => name !== '' && name !== '.')
  if (names.some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES))
    throw bad(`has a name longer than ${MAX_NAME_BYTES} bytes`)
  const clean = names.join('/')
  if (ABSOLUTE.test(clean)) throw bad('is absolute')
  return clean
}

export function cleanPath(path: string): string {
  const clean = cleanPathOrRoot(path)
  if (clean === '') throw badPath(path, 'names the whole workspace, not a file or folder in it')
  return clean
}
