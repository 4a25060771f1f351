import { randomUUID } from 'node:crypto'
import { Client } from 'pg'
import { z } from 'zod'
import { type Entries, entrySchema, type Peer } from './entries'
import type { SharingSettings } from './operator-settings'

const CHANNEL = 'swarmdeck'

const HELLO = `SELECT extract(epoch FROM now()) * 1000 AS now, to_regclass('swarmdeck_entries') IS NOT NULL AS ready`

/** A host is the only writer of its rows, so its `version` orders them. Each connection has an `epoch` of its own. */
const SCHEMA = `
  SELECT pg_advisory_xact_lock(hashtext('swarmdeck'));
  CREATE TABLE IF NOT EXISTS swarmdeck_hosts (
    host text PRIMARY KEY,
    machine text NOT NULL,
    epoch text NOT NULL,
    remotes text[] NOT NULL,
    version bigint NOT NULL,
    lease_until timestamptz NOT NULL
  );
  CREATE TABLE IF NOT EXISTS swarmdeck_entries (
    host text NOT NULL REFERENCES swarmdeck_hosts ON DELETE CASCADE,
    key text NOT NULL,
    version bigint NOT NULL,
    at timestamptz NOT NULL,
    data text,
    PRIMARY KEY (host, key)
  );
  CREATE INDEX IF NOT EXISTS swarmdeck_entries_by_version ON swarmdeck_entries (host, version)`

const WRITE = `
  WITH me AS (
    UPDATE swarmdeck_hosts SET version = version + 1, lease_until = now() + $2 * interval '1 millisecond'
    WHERE host = $1 RETURNING version
  ), written AS (
    INSERT INTO swarmdeck_entries SELECT $1, key, version, now(), data FROM me, unnest($3::text[], $4::text[]) AS e (key, data)
    ON CONFLICT (host, key) DO UPDATE SET version = excluded.version, at = excluded.at, data = excluded.data
  )
  SELECT CASE WHEN cardinality($3) > 0 THEN pg_notify('${CHANNEL}', $1) END FROM me`

/** A `run` changes when its host reconnects, and when its lease runs out or is taken up again. */
const READ = `
  SELECT host, machine, live, run, version, (
    SELECT coalesce(json_agg(json_build_array(key, data::json)), '[]') FROM swarmdeck_entries e
    WHERE e.host = h.host AND e.version > coalesce(($3::jsonb ->> run)::bigint, 0)
  ) AS entries
  FROM (SELECT *, lease_until > now() AS live, epoch || (lease_until > now()) AS run FROM swarmdeck_hosts) h
  WHERE host <> $1 AND remotes && $2::text[]`

/** The end of a session is kept for longer than any reader goes without reading everything again. */
const TIDY = `
  WITH gone AS (DELETE FROM swarmdeck_hosts WHERE lease_until < now() - interval '7 days')
  DELETE FROM swarmdeck_entries WHERE host = $1 AND (
    (data IS NULL AND at < now() - interval '10 minutes') OR key IN (
      SELECT key FROM swarmdeck_entries WHERE host = $1 AND data LIKE '{"kind":"land"%' ORDER BY version DESC OFFSET $2
    )
  )`

const TIMEOUT_MS = 10_000
// Below this, a difference between the clocks cannot be told from the time that an answer takes.
const MIN_SKEW_MS = 2000

const peerRow = z.object({
  host: z.string(),
  machine: z.string().regex(/^[\w.-]{1,64}$/),
  live: z.boolean(),
  run: z.string(),
  version: z.coerce.number(),
  entries: z.array(z.tuple([z.string(), z.unknown()])),
})

interface Listener {
  /** Another host has published something. */
  onNews(): void
  onLost(error: Error): void
}

function clientFor({ url, machine }: SharingSettings): Client {
  return new Client({
    connectionString: url,
    application_name: `swarmdeck ${machine}`,
    connectionTimeoutMillis: TIMEOUT_MS,
    query_timeout: TIMEOUT_MS,
    keepAlive: true,
  })
}

/** One connection to the database that hosts share. After any error it is of no more use. */
export class Database {
  /** How far the database's clock is ahead of this machine's. */
  skewMs = 0
  /** Notifications do not reach this connection. */
  isDeaf = false
  readonly #client: Client
  #probe: Client | undefined
  /** The version of each peer's run that has been read. */
  #versions = new Map<string, number>()

  constructor(
    private readonly settings: SharingSettings,
    private readonly host: string,
    listener: Listener,
  ) {
    this.#client = clientFor(settings)
    this.#client.on('error', (error) => listener.onLost(error))
    this.#client.on('notification', ({ payload }) => payload !== host && listener.onNews())
  }

  async open(): Promise<void> {
    await this.#client.connect()
    const { rows } = await this.#client.query(HELLO)
    const { now, ready } = z.object({ now: z.coerce.number(), ready: z.boolean() }).parse(rows[0])
    if (Math.abs(now - Date.now()) > MIN_SKEW_MS) this.skewMs = Math.round(now - Date.now())
    if (!ready) await this.#client.query(SCHEMA)
    await this.#client.query(`LISTEN ${CHANNEL}`)
    // A role may be allowed one connection only, and then nothing is known.
    this.isDeaf = await this.#missesNotifications().catch(() => false)
  }

  /** Replaces all that this host has published, in one step. */
  async replace(remotes: readonly string[], entries: Entries): Promise<void> {
    const host = this.host
    await this.#client.query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${TIMEOUT_MS}`)
    await this.#client.query('DELETE FROM swarmdeck_hosts WHERE host = $1', [host])
    const values = [host, this.settings.machine, randomUUID(), remotes]
    await this.#client.query('INSERT INTO swarmdeck_hosts VALUES ($1, $2, $3, $4, 0, now())', values)
    await this.write(entries)
    await this.#client.query(`NOTIFY ${CHANNEL}; COMMIT`)
  }

  /** Renews the lease too. */
  async write(entries: Entries): Promise<void> {
    const data = [...entries.values()].map((entry) => entry && JSON.stringify(entry))
    const { rowCount } = await this.#client.query(WRITE, [this.host, this.settings.leaseMs, [...entries.keys()], data])
    if (rowCount === 0) throw new Error("This host's row has been removed.")
  }

  /** The other hosts that work on any of these remotes. With `whole`, as if none had been read before. */
  async read(remotes: readonly string[], whole: boolean): Promise<Peer[]> {
    const known = whole ? new Map<string, number>() : this.#versions
    const { rows } = await this.#client.query(READ, [this.host, remotes, Object.fromEntries(known)])
    const peers = rows.flatMap((row) => peerRow.safeParse(row).data ?? [])
    this.#versions = new Map(peers.map(({ run, version }) => [run, version]))
    return peers.map(({ host, machine, live, run, entries }) => ({
      host,
      machine,
      live,
      whole: !known.has(run),
      // What another version of Swarmdeck wrote, and this one cannot read, counts as gone.
      entries: new Map(entries.map(([key, data]) => [key, entrySchema.safeParse(data).data ?? null])),
    }))
  }

  async tidy(landsKept: number): Promise<void> {
    await this.#client.query(TIDY, [this.host, landsKept])
  }

  /** Waits for no answer, because a server that is lost gives none. */
  close(): void {
    for (const client of [this.#client, this.#probe]) client?.connection.stream.destroy()
  }

  /** A pooler in transaction mode takes LISTEN with no error, so only a notification from elsewhere shows it. */
  async #missesNotifications(): Promise<boolean> {
    let isHeard = false
    this.#client.once('notification', () => (isHeard = true))
    const probe = (this.#probe = clientFor(this.settings).on('error', () => {}))
    try {
      await probe.connect()
      await probe.query(`SELECT pg_notify('${CHANNEL}', $1)`, [this.host])
    } finally {
      void probe.end()
    }
    // The server sends what is due before it ends this answer.
    await this.#client.query('SELECT 1')
    return !isHeard
  }
}
