import { Failure } from '@shared/failure'
import type Database from 'libsql'
import { LRUCache } from 'lru-cache'
import type { z } from 'zod'
import { Checkpointer } from './checkpointer'
import { formatOf, isDamage, isFull, open, pragma, requireWhole, SYNCING, unusable } from './database-file'
import { MIGRATIONS } from './migrations'

// Far more than the code has, but the operator's filters make new ones.
const CACHED_STATEMENTS = 1000
// Checking this much takes a tenth of a second. In a larger database, damage shows when it is met.
const CHECKED_AT_START_BYTES = 32 << 20
// Under steady writes, the log begins anew only after a checkpoint that blocks the host. That checkpoint is short,
// because the background ones have copied most pages.
const CHECKPOINT_PAGES = 20_000
// 16 MB, which holds the indexes that every call writes to.
const CACHED_PAGES = 4000

export type SqlValue = string | number | null

interface Soon {
  attempt(): void
  reject(error: unknown): void
}

/** What an open transaction has left for after its commit. If it fails, this is simply dropped. */
export interface Transaction {
  /** Changes to memory. They come first, so that every effect finds all of memory up to date. */
  readonly changes: (() => void)[]
  readonly effects: (() => void)[]
}

function statementCache(): LRUCache<string, Database.Statement> {
  return new LRUCache({ max: CACHED_STATEMENTS })
}

/** The host's database. Only store/ knows the driver. Rows are checked against a schema as they are read. */
export class Store {
  readonly #db: Database.Database
  readonly #checkpointer: Checkpointer
  readonly #statements = { run: statementCache(), get: statementCache(), all: statementCache() }
  readonly #soon: Soon[] = []
  #open: Transaction | undefined

  /** Opens the database, making it or bringing it to today's format. A refused file is left as it was. */
  constructor(
    readonly file: string,
    private readonly log: Pick<Console, 'error'> = console,
  ) {
    this.#db = open(file)
    this.#checkpointer = new Checkpointer(file)
    try {
      this.#migrate()
    } catch (error) {
      this.#checkpointer.close()
      this.#db.close()
      throw error instanceof Failure ? error : unusable(file, error)
    }
  }

  /** Returns how many rows changed. */
  run(sql: string, ...values: SqlValue[]): number {
    this.#checkpointer.noteWrite()
    return this.#execute('run', sql, (statement) => statement.run(values).changes)
  }

  get<Row>(schema: z.ZodType<Row>, sql: string, ...values: SqlValue[]): Row | undefined {
    const row = this.#execute('get', sql, (statement) => statement.get(values))
    return row === undefined ? undefined : schema.parse(row)
  }

  all<Row>(schema: z.ZodType<Row>, sql: string, ...values: SqlValue[]): Row[] {
    return this.#execute('all', sql, (statement) => statement.all(values)).map((row) => schema.parse(row))
  }

  /** All or nothing, and safe from a crash of the host. A transaction inside another joins it. */
  transaction<T>(work: () => T): T {
    if (this.#open) return work()
    this.run('BEGIN IMMEDIATE')
    const transaction: Transaction = (this.#open = { changes: [], effects: [] })
    let result: T
    try {
      result = work()
      this.run('COMMIT')
    } catch (error) {
      // SQLite rolls back by itself after some errors, such as a full disk.
      if (this.#db.inTransaction) this.run('ROLLBACK')
      throw error
    } finally {
      this.#open = undefined
    }
    for (const step of [...transaction.changes, ...transaction.effects]) this.afterCommit(step)
    return result
  }

  /** A transaction at the end of this turn of the event loop, in one commit with others. `work` may run twice. */
  transactionSoon<T>(work: () => T): Promise<T> {
    return new Promise((resolve, reject) => {
      const attempt = (): void => {
        const result = work()
        this.afterCommit(() => resolve(result))
      }
      if (this.#soon.push({ attempt, reject }) === 1) setImmediate(() => this.#commitTogether(this.#soon.splice(0)))
    })
  }

  /** The transaction that is open now, if any. */
  get open(): Transaction | undefined {
    return this.#open
  }

  /** Runs `effect` once the open transaction has committed, and never if it fails. Outside one, it runs at once. */
  afterCommit(effect: () => void): void {
    if (this.#open) return void this.#open.effects.push(effect)
    try {
      effect()
    } catch (error) {
      // The write stands, so its caller must not hear that it failed.
      this.log.error('A step after a commit failed.', error)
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

  /** The size of the stored data. The file may be larger, and its free pages are used again. */
  usedBytes(): number {
    return (this.#pragma('page_count') - this.#pragma('freelist_count')) * this.#pragma('page_size')
  }

  close(): void {
    this.#checkpointer.close()
    try {
      this.#db.exec('PRAGMA wal_checkpoint(TRUNCATE)')
    } finally {
      for (const cache of Object.values(this.#statements)) cache.clear()
      this.#db.close()
    }
  }

  #commitTogether(group: readonly Soon[]): void {
    try {
      this.transaction(() => group.forEach((one) => one.attempt()))
    } catch (error) {
      // Each transaction is tried alone, so that only the faulty ones fail.
      if (group.length > 1) for (const one of group) this.#commitTogether([one])
      else group[0]?.reject(error)
    }
  }

  /**
   * After `all`, and after a failure, the driver's `get` ignores its values and answers for the earlier ones. So a
   * statement serves one method, and is dropped when it fails.
   */
  #execute<T>(method: 'run' | 'get' | 'all', sql: string, work: (statement: Database.Statement) => T): T {
    const cache = this.#statements[method]
    try {
      let statement = cache.get(sql)
      if (!statement) cache.set(sql, (statement = this.#db.prepare(sql)))
      return work(statement)
    } catch (error) {
      cache.delete(sql)
      throw isDamage(error) || isFull(error) ? unusable(this.file, error) : error
    }
  }

  #pragma(name: string): number {
    return Number(pragma(this.#db, name))
  }

  #migrate(): void {
    const version = formatOf(this.#db, this.file)
    if (this.usedBytes() <= CHECKED_AT_START_BYTES) requireWhole(this.#db, this.file)
    this.#db.exec(`PRAGMA journal_mode = WAL; ${SYNCING}`)
    this.#db.exec(`PRAGMA wal_autocheckpoint = ${CHECKPOINT_PAGES}; PRAGMA cache_size = ${CACHED_PAGES}`)
    for (const [index, sql] of MIGRATIONS.entries()) {
      if (index < version) continue
      this.transaction(() => this.#db.exec(`${sql}\nPRAGMA user_version = ${index + 1}`))
    }
  }
}
