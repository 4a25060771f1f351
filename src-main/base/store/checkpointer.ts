import AsyncDatabase from 'libsql/promise'
import { SYNCING } from './database-file'

const AFTER_WRITE_MS = 400

/** Copies the write-ahead log into the database on the driver's own thread, where syncing the disk blocks nobody. */
export class Checkpointer {
  #db: AsyncDatabase | undefined
  #timer: NodeJS.Timeout | undefined
  #running = false
  #closed = false

  constructor(private readonly file: string) {}

  noteWrite(): void {
    this.#timer ??= setTimeout(() => void this.#run(), AFTER_WRITE_MS).unref()
  }

  close(): void {
    this.#closed = true
    clearTimeout(this.#timer)
    if (!this.#running) this.#db?.close()
  }

  async #run(): Promise<void> {
    this.#running = true
    try {
      this.#db ??= new AsyncDatabase(this.file, {})
      await this.#db.exec(`${SYNCING}; PRAGMA wal_checkpoint(PASSIVE)`)
    } catch {
      // The store's own connection then makes the checkpoint, and reports what is wrong.
    }
    this.#running = false
    if (this.#closed) this.#db?.close()
    else this.#timer = undefined
  }
}
