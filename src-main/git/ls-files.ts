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
