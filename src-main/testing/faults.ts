import { z } from 'zod'
import type { Store } from '../base/store/database'

/** Makes one kind of write fail, such as `DELETE ON land_intents`, until the function that it returns is called. */
export function failWrites(store: Store, write: string) {
  store.run(`CREATE TEMP TRIGGER fault BEFORE ${write} BEGIN SELECT RAISE(ABORT, 'the disk has failed'); END`)
  return () => void store.run('DROP TRIGGER fault')
}

/** The database cannot grow, and SQLite says just what it says on a full disk. Returns the function that makes room. */
export function fillDisk(store: Store) {
  const limitTo = (pages: number) => void store.all(z.unknown(), `PRAGMA max_page_count = ${pages}`)
  limitTo(1)
  return () => limitTo(2 ** 30)
}
