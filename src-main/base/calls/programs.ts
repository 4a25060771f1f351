import { z } from 'zod'
import { newId } from '@shared/ids'
import type { Log } from '../process/log'
import { stampOf } from '../process/process-list'
import { endTree } from '../process/process-tree'
import type { ProgramRecord } from '../process/run-program'
import type { Store } from '../store/database'
import { nullColumn } from '../store/json-column'

const treeRow = z.object({ mark: z.string(), pid: nullColumn(z.number()), birth: nullColumn(z.string()) })

/** The programs that may still have processes, on disk, so that none outlives the host for long. */
export class Programs {
  readonly #open = new Set<string>()

  constructor(
    private readonly store: Store,
    private readonly log: Log,
  ) {}

  /** Call before the program starts, and start it with `markedEnvironment(record.mark)`. */
  record(): ProgramRecord {
    const mark = newId('program')
    this.store.run('INSERT INTO programs (mark) VALUES (?)', mark)
    this.#open.add(mark)
    const note = (sql: string, ...values: (string | number | null)[]): void => {
      try {
        if (this.#open.has(mark)) this.store.run(sql, ...values, mark)
      } catch (error) {
        this.log.error(`The record of ${mark} could not be updated.`, error)
      }
    }
    return {
      mark,
      started: (pid) => note('UPDATE programs SET pid = ?, birth = ? WHERE mark = ?', pid, stampOf(pid) ?? null),
      ended: () => {
        note('DELETE FROM programs WHERE mark = ?')
        this.#open.delete(mark)
      },
    }
  }

  /** Ends what a crashed host left, or at shutdown the background children of commands that have exited. */
  async endAll(): Promise<void> {
    this.#open.clear()
    const ending = this.store.all(treeRow, 'SELECT * FROM programs').map(async (tree) => {
      const survivors = await endTree(tree)
      if (survivors.length > 0) this.log.error(`These processes outlived SIGKILL: ${survivors.join(', ')}.`)
      else this.store.run('DELETE FROM programs WHERE mark = ?', tree.mark)
    })
    await Promise.all(ending)
  }
}
