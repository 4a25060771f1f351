import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import type { Entry } from '../git/entries'
import type { Store } from '../store/database'

const KEEP_MS = 30 * 86_400_000
// An agent mostly changes what it has just read or landed.
const RECENT = { agents: 5000, filesEach: 16 }
const entryRow = z.object({ mode: z.string(), oid: z.string() })

/** The version of each file that an agent last read or landed. A whole file from it is an edit of that version. */
export class ReadVersions {
  readonly #store: Store
  readonly #recent = new LRUCache<string, Map<string, Entry | undefined>>({ max: RECENT.agents })

  constructor(store: Store) {
    this.#store = store
  }

  get(agent: string, path: string): Entry | undefined {
    const recent = this.#recent.get(agent)
    if (recent?.has(path)) return recent.get(path)
    return this.#store.get(entryRow, 'SELECT mode, oid FROM read_versions WHERE agent = ? AND path = ?', agent, path)
  }

  /** Without an entry, the file is forgotten. */
  set(agent: string, path: string, entry: Entry | undefined): void {
    if (!entry) this.#store.run('DELETE FROM read_versions WHERE agent = ? AND path = ?', agent, path)
    else {
      const sql = 'INSERT OR REPLACE INTO read_versions (agent, path, mode, oid, at) VALUES (?, ?, ?, ?, ?)'
      this.#store.run(sql, agent, path, entry.mode, entry.oid, Date.now())
    }
    const recent = this.#recent.get(agent) ?? new Map<string, Entry | undefined>()
    if (recent.size >= RECENT.filesEach) recent.clear()
    this.#recent.set(agent, recent.set(path, entry))
    this.#store.onRollback(() => this.#recent.delete(agent))
  }

  forget(agent: string): void {
    this.#store.run('DELETE FROM read_versions WHERE agent = ?', agent)
    this.#recent.delete(agent)
  }

  tidy(now: number): void {
    this.#store.run('DELETE FROM read_versions WHERE at < ?', now - KEEP_MS)
    this.#recent.clear()
  }
}
