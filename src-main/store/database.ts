import Database from 'libsql'
import { LRUCache } from 'lru-cache'
import type { z } from 'zod'
import { codeOf, Failure, messageOf } from '@shared/failure'
import { MIGRATIONS } from './migrations'

// Far more than the code has, but the operator's filters make new ones.
const CACHED_STATEMENTS = 1000

export type SqlValue = string | number | null

/**
 * Takes a lock that the system itself frees when the process ends, however it ends. Returns the function that releases
 * it, or nothing if it is held. Opening `file` in any other way in this process would release it too.
 */
export function lockFile(file: string): (() => void) | undefined {
  const db = new Database(file, { timeout: 0 })
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE')
  } catch (error) {
    db.close()
    if (codeOf(error) === 'SQLITE_BUSY') return undefined
    throw error
  }
  return () => {
    db.exec('ROLLBACK')
    db.close()
  }
}

/** The one file that knows the driver. Rows are checked against a schema as they are read. */
export class Store {
  readonly #db: Database.Database
  readonly #statements = new LRUCache<string, Database.Statement>({ max: CACHED_STATEMENTS })
  #depth = 0

  constructor(file: string) {
    try {
      this.#db = new Database(file)
      this.#migrate(file)
    } catch (error) {
      if (error instanceof Failure) throw error
      throw new Failure('database_unusable', `The database ${file} cannot be opened: ${messageOf(error)}`, {
        hint: 'Nothing in it was changed. If it is damaged, move it away; your repositories do not depend on it.',
        cause: error,
      })
    }
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.#prepared(sql).run(values).changes
  }

  get<Row>(schema: z.ZodType<Row>, sql: string, ...values: SqlValue[]): Row | undefined {
    const row = this.#prepared(sql).get(values)
    return row === undefined ? undefined : schema.parse(row)
  }

  all<Row>(schema: z.ZodType<Row>, sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepared(sql)
      .all(values)
      .map((row) => schema.parse(row))
  }

  /** All or nothing, and safe from a crash of the host. A transaction inside another joins it. */
  transaction<T>(work: () => T): T {
    if (this.#depth > 0) return work()
    this.run('BEGIN IMMEDIATE')
    this.#depth++
    try {
      const result = work()
      this.run('COMMIT')
      return result
    } catch (error) {
      // SQLite rolls back by itself after some errors, such as a full disk.
      if (this.#db.inTransaction) this.run('ROLLBACK')
      throw error
    } finally {
      this.#depth--
    }
  }

  /** A transaction that also outlasts a power cut, together with all before it. */
  durably<T>(work: () => T): T {
    this.#db.exec('PRAGMA synchronous = FULL')
    try {
      return this.transaction(work)
    } finally {
      this.#db.exec('PRAGMA synchronous = NORMAL')
    }
  }

  /** The size of what it holds. The file may be larger, and its free pages are used again. */
  usedBytes(): number {
    return (this.#pragma('page_count') - this.#pragma('freelist_count')) * this.#pragma('page_size')
  }

  close(): void {
    this.#db.exec('PRAGMA wal_checkpoint(TRUNCATE)')
    this.#statements.clear()
    this.#db.close()
  }

  #prepared(sql: string): Database.Statement {
    let statement = this.#statements.get(sql)
    if (!statement) this.#statements.set(sql, (statement = this.#db.prepare(sql)))
    return statement
  }

  #pragma(name: string): number {
    return Number(this.#db.prepare(`PRAGMA ${name}`).pluck().all([])[0])
  }

  #migrate(file: string): void {
    const version = this.#pragma('user_version')
    if (version > MIGRATIONS.length) {
      this.#db.close()
      throw new Failure(
        'database_too_new',
        `The database ${file} has format ${version}, and this Swarmdeck reads up to ${MIGRATIONS.length}.`,
        { hint: 'It was left untouched. Upgrade Swarmdeck to open this workspace.' },
      )
    }
    this.#db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA busy_timeout = 5000')
    for (const [index, sql] of MIGRATIONS.entries()) {
      if (index < version) continue
      this.transaction(() => this.#db.exec(`${sql}\nPRAGMA user_version = ${index + 1}`))
    }
  }
}
