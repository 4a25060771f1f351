import AsyncDatabase from 'libsql/promise'
import type { SqlValue } from './database'
import { SYNCING } from './database-file'

const STATEMENT_LENGTH = 1 << 20

/** The driver takes no parameters on its own thread. It would end a statement at a NUL. */
function literalOf(value: SqlValue | undefined): string {
  return typeof value === 'string'
    ? `'${value.replaceAll("'", "''").replaceAll('\0', '\ufffd')}'`
    : String(value ?? null)
}

/** Writes to a database on the driver's own thread. A `Store` on the same file should only read, or it would wait. */
export class BackgroundWriter {
  readonly #db: AsyncDatabase

  constructor(file: string) {
    this.#db = new AsyncDatabase(file, {})
  }

  /** Each statement is committed by itself. */
  async run(sql: string): Promise<void> {
    await this.#db.exec(`${SYNCING}; ${sql}`)
  }

  /** Inserts or replaces rows, which must all have the same keys in the same order. */
  async put(table: string, rows: readonly Record<string, SqlValue | undefined>[]): Promise<void> {
    let values = ''
    for (const [index, row] of rows.entries()) {
      values += `${values && ','}(${Object.values(row).map(literalOf).join()})`
      if (values.length < STATEMENT_LENGTH && index < rows.length - 1) continue
      await this.run(`INSERT OR REPLACE INTO ${table} (${Object.keys(row).join()}) VALUES ${values}`)
      values = ''
    }
  }

  close(): void {
    this.#db.close()
  }
}
