export const CHANNEL = 'swarmdeck'

export const HELLO = `SELECT extract(epoch FROM now()) * 1000 AS now, to_regclass('swarmdeck_entries') IS NOT NULL AS ready`

/** A host is the only writer of its rows, so its `version` orders them. Each connection has an `epoch` of its own. */
export const SCHEMA = `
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

export const WRITE = `
  WITH me AS (
    UPDATE swarmdeck_hosts SET version = version + 1, lease_until = now() + $2 * interval '1 millisecond'
    WHERE host = $1 RETURNING version
  ), written AS (
    INSERT INTO swarmdeck_entries SELECT $1, key, version, now(), data FROM me, unnest($3::text[], $4::text[]) AS e (key, data)
    ON CONFLICT (host, key) DO UPDATE SET version = excluded.version, at = excluded.at, data = excluded.data
  )
  SELECT CASE WHEN cardinality($3) > 0 THEN pg_notify('${CHANNEL}', $1) END FROM me`

/** A `run` changes when its host reconnects, and when its lease runs out or is taken up again. */
export const READ = `
  SELECT host, machine, live, run, version, (
    SELECT coalesce(json_agg(json_build_array(key, data::json)), '[]') FROM swarmdeck_entries e
    WHERE e.host = h.host AND e.version > coalesce(($3::jsonb ->> run)::bigint, 0)
  ) AS entries
  FROM (SELECT *, lease_until > now() AS live, epoch || (lease_until > now()) AS run FROM swarmdeck_hosts) h
  WHERE host <> $1 AND remotes && $2::text[]`

/** The end of a session is kept for longer than any reader goes without reading everything again. */
export const TIDY = `
  WITH gone AS (DELETE FROM swarmdeck_hosts WHERE lease_until < now() - interval '7 days')
  DELETE FROM swarmdeck_entries WHERE host = $1 AND (
    (data IS NULL AND at < now() - interval '10 minutes') OR key IN (
      SELECT key FROM swarmdeck_entries WHERE host = $1 AND data LIKE '{"kind":"land"%' ORDER BY version DESC OFFSET $2
    )
  )`
