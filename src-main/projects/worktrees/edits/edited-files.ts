import path from 'node:path'
import { setTimeout as rest } from 'node:timers/promises'
import { foldersAbove } from '@shared/paths'
import pLimit from 'p-limit'
import { Upkeep } from '../../../base/async/upkeep'
import { touchedSince } from '../../../base/git/files'
import { readStatus } from '../../../base/git/status'
import type { Log } from '../../../base/process/log'

// A forgotten build folder must not fill the index and the store. A land's own files are always among those listed.
const MAX_LISTED = 5000
// However many checkouts change at once, the agents' own programs keep most of the machine.
export const scanning = pLimit(3)
// With the watcher's own delay, an edit still shows within a second.
const REST_MS = 250

/** Runs `look` whenever that is asked for, with a rest after each time. */
export function looksAt(dir: string, log: Log, look: () => Promise<void>): Upkeep {
  return new Upkeep(log, `The edits in ${dir} could not be read.`, (signal) =>
    look().finally(() => rest(REST_MS, undefined, { ref: false, signal }).catch(() => {})),
  )
}

/** The files that git sees as changed in a checkout, or in its `only` paths. Repositories inside it are not its work. */
export async function uncommittedFiles(
  dir: string,
  only?: readonly string[],
): Promise<{ head: string | null; files: string[] }> {
  const { commit, files } = await readStatus(dir, undefined, only)
  const paths = files.flatMap((file) => (file.from === undefined ? [file.path] : [file.path, file.from]))
  return { head: commit, files: paths.filter((file) => !file.endsWith('/')) }
}

/** The `files` that may have been written since `time`, directly or by the move of a folder. Starts no git. */
export function touchedFiles(dir: string, files: readonly string[], time: number): string[] {
  const known = new Map<string, boolean>()
  const isTouched = (inner: string): boolean => {
    if (!known.has(inner)) known.set(inner, touchedSince(path.join(dir, inner), time))
    return known.get(inner) === true
  }
  return files.filter((file) => foldersAbove(file).some(isTouched) || isTouched(file))
}

/** The new value of a session's `edited`, or nothing if it equals `listed`. */
export function listing(
  all: readonly string[],
  asked: readonly string[],
  listed: readonly string[],
): string[] | undefined {
  const files = new Set(all)
  const kept = new Set([...[...files].slice(0, MAX_LISTED), ...asked.filter((file) => files.has(file))])
  return kept.size === listed.length && listed.every((file) => kept.has(file)) ? undefined : [...kept].toSorted()
}
