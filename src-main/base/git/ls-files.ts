import { foldersAbove } from '@shared/paths'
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
  const folders = (await gitFields(dir, ['ls-files', '--stage', '-z'])).flatMap((line) => {
    const file = line.slice(line.indexOf('\t') + 1)
    return line.startsWith(MODE.submodule) ? [...foldersAbove(file), file] : foldersAbove(file)
  })
  return new Set(folders)
}
