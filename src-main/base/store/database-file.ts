import fs from 'node:fs'
import Database from 'libsql'
import { codeOf, Failure, messageOf } from '@shared/failure'
import { MIGRATIONS } from './migrations'

const BUSY_MS = 5000

/** For every connection that writes. Without `fullfsync`, a sync on macOS leaves the data in the drive's cache. */
export const SYNCING = 'PRAGMA synchronous = NORMAL; PRAGMA fullfsync = ON'

export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '') || messageOf(error).includes('disk image is malformed')
}

function damaged(file: string, how: string, cause?: unknown): Failure {
  const hint =
    'Your repositories do not depend on it. "swarmdeck backup --restore FILE" puts a backup in its place; or move it away, and begin with no agents and no journal.'
  return new Failure('database_damaged', `The database ${file} is damaged: ${how}`, { hint, cause })
}

export function isFull(error: unknown): boolean {
  return codeOf(error) === 'SQLITE_FULL'
}

export function unusable(file: string, cause: unknown): Failure {
  if (isFull(cause))
    return new Failure('disk_full', `The disk of ${file} is full.`, { hint: 'Free some space, then try again.', cause })
  if (isDamage(cause)) return damaged(file, messageOf(cause), cause)
  const hint = 'Nothing in it was changed. See that its disk has room and can be written.'
  return new Failure('database_unusable', `The database ${file} cannot be used: ${messageOf(cause)}`, { hint, cause })
}

export function open(file: string, busyMs = BUSY_MS): Database.Database {
  try {
    // SQLite would make it readable by all, and gives the files beside it the same mode.
    if (!fs.existsSync(file)) fs.writeFileSync(file, '', { flag: 'a', mode: 0o600 })
    return new Database(file, { timeout: busyMs })
  } catch (error) {
    throw unusable(file, error)
  }
}

export function pragma(db: Database.Database, name: string): unknown {
  return db.prepare(`PRAGMA ${name}`).pluck().all([])[0]
}

/** Throws if the format is newer than this Swarmdeck. */
export function formatOf(db: Database.Database, file: string): number {
  const format = Number(pragma(db, 'user_version'))
  if (format <= MIGRATIONS.length) return format
  const message = `The database ${file} has format ${format}, and this Swarmdeck reads up to ${MIGRATIONS.length}.`
  throw new Failure('database_too_new', message, { hint: 'It was left untouched. Upgrade Swarmdeck to open it.' })
}

export function requireWhole(db: Database.Database, file: string): void {
  const verdict = String(pragma(db, 'quick_check(1)'))
  if (verdict !== 'ok') throw damaged(file, verdict.split('\n').at(-1) ?? verdict)
}

/** Checks all of a database, and writes it to a new file as it was at one moment. A host that is using it is not held up. */
export function copyDatabase(from: string, to: string): void {
  const db = open(from)
  try {
    formatOf(db, from)
    requireWhole(db, from)
    db.prepare('VACUUM INTO ?').run([to])
  } catch (error) {
    if (error instanceof Failure) throw error
    throw isDamage(error)
      ? unusable(from, error)
      : new Failure('copy_failed', `${from} cannot be copied to ${to}: ${messageOf(error)}`, { cause: error })
  } finally {
    db.close()
  }
}

/**
 * Takes a lock that the system itself frees when the process ends, however it ends. Returns the function that releases
 * it, or nothing if it is held. Opening `file` in any other way in this process would release it too.
 */
export function lockFile(file: string): (() => void) | undefined {
  const db = open(file, 0)
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
  } catch (error) {
    db.close()
    if (codeOf(error) === 'SQLITE_BUSY') return undefined
    throw unusable(file, error)
  }
  return () => {
    db.exec('ROLLBACK')
    db.close()
  }
}
