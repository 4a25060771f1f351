import { z } from 'zod'
import type { Store } from '../base/store/database'
import { jsonColumn, nullColumn } from '../base/store/json-column'
import { RowCache } from '../base/store/row-cache'

const KEEP_MS = 30 * 86_400_000
// Versions of one file. The oldest always stays, because a merge from it undoes nothing.
const MAX_VERSIONS = 8
// An agent mostly changes what it has just read or landed.
const CACHED_FILES = 50_000

/** A file's blob. Null stands for there being no such file. */
const version = z.string().nullable()
export type Version = z.infer<typeof version>

const holdingSchema = z.object({
  /** Oldest first. */
  versions: z.array(
    z.object({
      oid: version,
      /** How many lines were read from the top, for a version that is not known whole. */
      lines: z.number().optional(),
      readAt: z.number().optional(),
      /** The agent landed this version, and may still go on from another version. */
      hasRivals: z.boolean().optional(),
      /** The agent read those other versions after it had sent this one. */
      isOutread: z.boolean().optional(),
    }),
  ),
  /** The copy that the agent last landed. */
  landed: z
    .object({
      oid: version,
      at: z.number(),
      sentAt: z.number().optional(),
      /** What this copy was an edit of. */
      from: version,
      /** Where its row of landed copies began. A copy that was merged is on no branch, so `git gc` may remove it. */
      origin: version,
      isReverted: z.boolean().optional(),
    })
    .optional(),
})
export type Holding = z.infer<typeof holdingSchema>

/** A file that an agent sent, and knows whole. */
interface Copy {
  oid: Version
  /** The version that it is an edit of. */
  from: Version
  sentAt: number
  /** It was sent as `replace`, so the agent may still have the file as it was. */
  isPatched: boolean
}

interface Page {
  from: number
  to?: number
}

// A row of format 1 has one version, and no `holding`.
const holdingRow = z
  .object({ oid: z.string(), holding: nullColumn(jsonColumn(holdingSchema)) })
  .transform(({ oid, holding }): Holding => holding ?? { versions: [{ oid }] })

/** The versions of each file that an agent has read or landed, and so may still hold. They outlast its sessions. */
export class ReadVersions {
  readonly #recent: RowCache<Holding>

  constructor(private readonly store: Store) {
    this.#recent = new RowCache(store, CACHED_FILES)
  }

  get(agent: string, path: string): Holding {
    const sql = 'SELECT oid, holding FROM read_versions WHERE agent = ? AND path = ?'
    return this.#recent.get(`${agent}/${path}`, () => this.store.get(holdingRow, sql, agent, path) ?? { versions: [] })
  }

  /** Whether the last that the agent saw of a file was all of this version. */
  isKnownWhole(agent: string, path: string, oid: Version): boolean {
    const last = this.get(agent, path).versions.at(-1)
    return last?.oid === oid && last.lines === undefined
  }

  /** The agent was shown the lines after `from`, up to `to` or else the end. Pages in order add up to the whole. */
  noteRead(agent: string, path: string, oid: Version, page: Page): Promise<void> {
    return this.store.transactionSoon(() => this.#notePage(agent, path, oid, page))
  }

  #notePage(agent: string, path: string, oid: Version, { from, to }: Page): void {
    const holding = this.get(agent, path)
    const last = holding.versions.at(-1)
    const before = last?.oid === oid ? (last.lines ?? Infinity) : 0
    const read = from > before ? before : Math.max(before, to ?? Infinity)
    const lines = read === Infinity ? undefined : read
    const others = holding.versions.filter((one) => one.oid !== oid || (lines !== undefined && one.lines === undefined))
    if (others.length >= MAX_VERSIONS) others.splice(1, 1)
    this.#set(agent, path, { ...holding, versions: [...others, { oid, lines, readAt: Date.now() }] })
  }

  /** The agent landed this version without sending it whole, so it may or may not hold it. */
  noteLanded(agent: string, path: string, oid: Version): void {
    this.#notePage(agent, path, oid, { from: 0, to: 0 })
  }

  /** A copy that has landed takes the place of the versions that the agent had read before sending it. */
  noteLandedCopy(agent: string, path: string, { oid, from, sentAt, isPatched }: Copy): void {
    const { versions, landed } = this.get(agent, path)
    // A changeset that was stopped can land after a later one, whose copy is the one in the agent's hands.
    if (sentAt < (landed?.sentAt ?? 0)) return this.noteLanded(agent, path, oid)
    const rivals = versions.filter((one) => one.oid !== oid && (isPatched || (one.readAt ?? 0) > sentAt))
    if (rivals.length >= MAX_VERSIONS) rivals.splice(1, 1)
    const origin = landed?.oid === from ? landed.origin : from
    const copy = { oid, hasRivals: rivals.length > 0, isOutread: rivals.length > 0 && !isPatched }
    this.#set(agent, path, { versions: [...rivals, copy], landed: { oid, at: Date.now(), sentAt, from, origin } })
  }

  /** The agent's land of this file was reverted, and it may send the same again. */
  noteReverted(agent: string, path: string): void {
    const { versions, landed } = this.get(agent, path)
    if (landed) this.#set(agent, path, { versions, landed: { ...landed, isReverted: true } })
  }

  tidy(now: number): void {
    this.store.run('DELETE FROM read_versions WHERE at < ?', now - KEEP_MS)
    this.#recent.clear()
  }

  #set(agent: string, path: string, holding: Holding): void {
    const sql = "INSERT OR REPLACE INTO read_versions (agent, path, mode, oid, at, holding) VALUES (?, ?, '', '', ?, ?)"
    this.store.run(sql, agent, path, Date.now(), JSON.stringify(holding))
    this.#recent.set(`${agent}/${path}`, holding)
  }
}
