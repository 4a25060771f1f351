import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { codeOf } from '@shared/failure'
import { foldersAbove } from '@shared/paths'
import { nameText, onDisk } from './names'

// File times come from a clock that may lag the real one by a scheduler tick.
const CLOCK_SLACK_MS = 15
const ABSENT = new Set(['ENOENT', 'ENOTDIR', 'EISDIR'])

function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (ABSENT.has(codeOf(error) ?? '')) return undefined
    throw error
  }
}

/** One of git's small state files, trimmed, or `undefined` if it is not there. */
export function readStateFile(...parts: string[]): string | undefined {
  return ifPresent(() => fs.readFileSync(path.join(...parts), 'utf8').trim())
}

/** Follows no link at the end of the path. */
export function statIfPresent(file: string): fs.Stats | undefined {
  return ifPresent(() => fs.lstatSync(onDisk(file), { throwIfNoEntry: false }))
}

/** The names in a folder, or none if it is not there. */
export function namesIn(folder: string): string[] {
  return ifPresent(() => fs.readdirSync(onDisk(folder), 'buffer').map(nameText)) ?? []
}

/** Git does not look below a file, a link or a repository, and names that in place of a path through it. */
export function asGitSeesIt(dir: string, inner: string): string {
  const endsTheWay = (folder: string): boolean =>
    statIfPresent(path.join(dir, folder))?.isDirectory() === false || !!statIfPresent(path.join(dir, folder, '.git'))
  return foldersAbove(inner).find(endsTheWay) ?? inner
}

/** Whether `file` may have been written, made or removed since `time`. It errs toward yes. */
export function touchedSince(file: string, time: number): boolean {
  const stats = statIfPresent(file)
  if (stats) return stats.ctimeMs >= time - CLOCK_SLACK_MS
  return path.dirname(file) === file || touchedSince(path.dirname(file), time)
}

export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await fs.promises.mkdtemp(path.join(os.tmpdir(), 'swarmdeck-'))
  try {
    return await work(folder)
  } finally {
    await fs.promises.rm(folder, { recursive: true, force: true })
  }
}
