import path from 'node:path'
import { z } from 'zod'
import { Store } from './database'

const TABLES = ['call_bodies', 'calls', 'frames']

/** The journal has a database of its own beside the main one, and so its own write lock. Both have the same format. */
export function journalFileOf(database: string): string {
  return path.join(path.dirname(database), 'journal.db')
}

/** Copies the journal that is in the database `from`, as it was at one moment. Its writer is not held up. */
export function copyJournal(from: string, into: Store): void {
  into.run('ATTACH ? AS source', from)
  // `transaction` would take the write lock of both.
  into.run('BEGIN')
  for (const table of TABLES) into.run(`INSERT OR REPLACE INTO main.${table} SELECT * FROM source.${table}`)
  into.run('COMMIT')
  into.run('DETACH source')
}

/** A backup, and a state folder of format 1, hold the journal in the main database. It is moved out of there. */
export function openJournal(main: Store): Store {
  const journal = new Store(journalFileOf(main.file))
  copyJournal(main.file, journal)
  // The copy must outlast a power cut before its original goes.
  journal.get(z.unknown(), 'PRAGMA wal_checkpoint(FULL)')
  main.transaction(() => TABLES.forEach((table) => main.run(`DELETE FROM ${table}`)))
  return journal
}
