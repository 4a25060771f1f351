/** Workspace paths use `/`, and the empty path is the root. */

export function joinPath(folder: string, path: string): string {
  return folder && path ? `${folder}/${path}` : folder || path
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')))
}

/** `a` and `a/b` for `a/b/c`. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = []
  for (let at = path.indexOf('/'); at >= 0; at = path.indexOf('/', at + 1)) folders.push(path.slice(0, at))
  return folders
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  return folder === '' || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/'))
}

/** Every path that `path` is within: the root, the folders above it, and itself. */
function holdersOf(path: string): string[] {
  return path === '' ? [''] : ['', ...foldersAbove(path), path]
}

/** Tells whether a path is within any of `folders`, however many they are. */
export function withinAny(folders: Iterable<string>): (path: string) => boolean {
  const known = new Set(folders)
  return (path) => holdersOf(path).some((holder) => known.has(holder))
}
