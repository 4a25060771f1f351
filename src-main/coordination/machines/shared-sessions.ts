import type { Sharing } from '@shared/api/sync'
import { BY_HOST } from '@shared/events'
import { Upkeep } from '../../base/async/upkeep'
import { within } from '../../base/async/waits'
import type { Coordination } from '../coordination'
import type { Foundation } from '../foundation'
import { POOLER_WARNING, problemOf } from './connection-problems'
import { Database } from './database'
import { Guests } from './guests'
import { Layout } from './layout'
import type { SharingSettings } from './operator-settings'
import { LANDS_SHARED, Outbox } from './outbox'

// A database that is slow costs a call this much at most, and then counts as lost until it answers.
const PATIENCE_MS = 3000
const MAX_BEAT_MS = 5000
const TIDY_MS = 60_000
// After a sleep, the ends of sessions may have been tidied away unread.
const MAX_GAP_MS = 5 * 60_000

interface Link {
  database: Database
  /** The layout that translated the published paths. Missing until the first publish. */
  layout?: Layout
  openedAt: number
  readAt: number
  tidiedAt: number
}

/** Publishes this host's sessions under a lease, and keeps other hosts' among its own. Nothing here throws. */
export class SharedSessions {
  readonly #outbox: Outbox
  readonly #guests: Guests
  readonly #exchanges: Upkeep
  readonly #timer: NodeJS.Timeout
  #link: Link | undefined
  #lost: Sharing['lost']
  #warning: string | undefined
  #announced = ''
  #isBeatDue = true
  #isClosed = false

  constructor(
    private readonly parts: Foundation<'store' | 'events' | 'log' | 'remotes'>,
    private readonly coordination: Coordination,
    private readonly settings: SharingSettings,
    private readonly host: string,
  ) {
    this.#outbox = new Outbox(coordination)
    this.#guests = new Guests(parts.store, coordination)
    this.#exchanges = new Upkeep(parts.log, 'Sessions were not shared.', () => this.#run())
    // With no link nothing is noted, because the next link publishes everything.
    coordination.sessions.changed.listen((session) => {
      if (session.machine !== undefined || !this.#link) return
      this.#outbox.noteSession(session)
      void this.#exchanges.run()
    })
    coordination.lands.recorded.listen((land) => {
      if (land.machine !== undefined || !this.#link) return
      this.#outbox.noteLand(land)
      void this.#exchanges.run()
    })
    this.#timer = setInterval(() => this.#beat(), Math.min(settings.leaseMs / 4, MAX_BEAT_MS)).unref()
    this.#beat()
  }

  state(): Sharing {
    const { address, machine } = this.settings
    return { address, machine, lost: this.#lost, warning: this.#warning, others: this.#guests.machines() }
  }

  /** Resolves once the database has all of this host's work, and this host all of the others'. At once while it is lost. */
  async catchUp(): Promise<void> {
    if (this.#lost) return
    const isDone = this.#exchanges.run().then(() => true)
    if (!(await within(isDone, PATIENCE_MS))) this.#noteLoss('It is slow to answer.')
  }

  /** The lease is left to run out, so that a restart lifts no claim. */
  async close(): Promise<void> {
    clearInterval(this.#timer)
    await this.catchUp()
    this.#isClosed = true
    this.#link?.database.close()
    await this.#exchanges.close()
  }

  #beat(): void {
    this.#isBeatDue = true
    void this.#exchanges.run()
  }

  async #run(): Promise<void> {
    if (!this.#link && !this.#isBeatDue) return
    const isBeat = this.#isBeatDue
    this.#isBeatDue = false
    try {
      await this.#talk(this.#link ?? (await this.#connect()), isBeat)
      this.#lost = undefined
      this.#announce()
    } catch (error) {
      // The driver reads the certificates that the address names before there is a link.
      if (!this.#link && !this.#lost) this.#noteLoss(problemOf(error))
      this.#drop(error)
    }
  }

  async #connect(): Promise<Link> {
    const database: Database = new Database(this.settings, this.host, {
      onNews: () => void this.#exchanges.run(),
      onLost: (error) => this.#link?.database === database && this.#drop(error),
    })
    const link = (this.#link = { database, openedAt: Date.now(), readAt: 0, tidiedAt: Date.now() })
    await database.open()
    if (database.isDeaf && !this.#warning) this.parts.log.error(POOLER_WARNING)
    this.#warning = database.isDeaf ? POOLER_WARNING : undefined
    return link
  }

  async #talk(link: Link, isBeat: boolean): Promise<void> {
    const { database } = link
    const layout = link.layout && !isBeat ? link.layout : await this.#layoutNow(link.layout)
    const isAnew = !layout.equals(link.layout)
    if (isAnew) this.#outbox.noteEverything()
    else if (isBeat) this.#outbox.noteActivity()
    const entries = this.#outbox.take(layout, database.skewMs)
    if (isAnew) await database.replace(layout.remotes, entries)
    else if (isBeat || entries.size > 0) await database.write(entries)
    link.layout = layout

    const now = Date.now()
    const peers = await database.read(layout.remotes, isAnew || now - link.readAt > MAX_GAP_MS)
    link.readAt = now
    const lenient = now - link.openedAt < this.settings.leaseMs + MAX_BEAT_MS
    await this.#guests.admit({ peers, layout, skewMs: database.skewMs, lenient })
    if (!isBeat || now - link.tidiedAt < TIDY_MS) return
    link.tidiedAt = now
    await database.tidy(LANDS_SHARED)
  }

  /** A manifest that is being edited changes nothing here until it can be read again. */
  async #layoutNow(last: Layout | undefined): Promise<Layout> {
    try {
      return await Layout.read(this.coordination.targets, this.parts.remotes)
    } catch (error) {
      if (last) return last
      throw error
    }
  }

  #drop(error: unknown): void {
    const { database } = this.#link ?? {}
    this.#link = undefined
    database?.close()
    if (database) this.#noteLoss(problemOf(error))
  }

  #noteLoss(reason: string): void {
    if (this.#isClosed || this.#lost?.reason === reason) return
    if (!this.#lost) this.parts.log.error(`The database at ${this.settings.address} is lost: ${reason}`)
    this.#lost = { since: this.#lost?.since ?? Date.now(), reason }
    this.#announce()
  }

  #announce(): void {
    const standing = JSON.stringify([this.#lost, this.#warning, this.#guests.machines().map(({ host }) => host)])
    if (standing === this.#announced) return
    this.#announced = standing
    try {
      this.parts.events.append(BY_HOST, this.#lost ? 'machines.lost' : 'machines.changed', this.state())
    } catch (error) {
      this.parts.log.error('A change among the machines could not be noted.', error)
    }
  }
}
