import { folderOf, foldersAbove } from '@shared/paths'
import { MODE } from './entries'
import { gitFields, type GitOptions } from './run'

/** Files that git neither tracks nor ignores. A repository inside this one is a single entry that ends in `/`. */
export function untrackedFiles(dir: string, within: readonly string[] = [], options?: GitOptions): Promise<string[]> {
  return gitFields(dir, ['ls-files', '-z', '--others', '--exclude-standard', '--', ...within], options)
}

/** Tracked files and untracked ones, ignored ones aside. */
export function visibleFiles(dir: string, signal: AbortSignal): Promise<string[]> {
  return gitFields(dir, ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--deduplicate'], { signal })
}

/** Whether any file is tracked although a rule ignores it. */
export async function tracksIgnoredFiles(dir: string, signal: AbortSignal): Promise<boolean> {
  return (
    (await gitFields(dir, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'], { signal })).length > 0
  )
}

/** The folders that hold tracked files, and the submodules. */
export async function trackedFolders(dir: string): Promise<Set<string>> {
  const folders = new Set<string>()
  for (const line of await gitFields(dir, ['ls-files', '--stage', '-z'])) {
    const file = line.slice(line.indexOf('\t') + 1)
    const folder = line.startsWith(MODE.submodule) ? file : folderOf(file)
    if (folder !== '' && !folders.has(folder)) for (const one of [...foldersAbove(folder), folder]) folders.add(one)
  }
  return folders
}

// Git compares every pathspec with every tracked file, so beyond this many it is quicker to list all files.
const MAX_PATHSPECS = 50

/** The `folders` that an ignore rule covers, whether or not they hold tracked files. */
export async function ignoredFolders(dir: string, folders: readonly string[]): Promise<Set<string>> {
  // This command refuses literal pathspecs. After "./", a name that begins with ":" is no pathspec magic.
  const input = folders.map((folder) => `./${folder}\0`).join('')
  const options = { input, expect: [1], env: { GIT_LITERAL_PATHSPECS: undefined } }
  const ignored = await gitFields(dir, ['check-ignore', '--no-index', '--stdin', '-z'], options)
  return new Set(ignored.map((folder) => folder.slice('./'.length)))
}

/** The `folders` that hold no tracked file, at any depth. */
export async function untrackedFolders(dir: string, folders: readonly string[]): Promise<string[]> {
  if (folders.length === 0) return []
  const files = await gitFields(dir, ['ls-files', '-z', '--', ...(folders.length > MAX_PATHSPECS ? [] : folders)])
  const untracked = new Set(folders)
  for (const file of files) for (const holder of [...foldersAbove(file), file]) untracked.delete(holder)
  return [...untracked]
}
