CREATE TABLE changesets (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  agent TEXT NOT NULL,
  status TEXT NOT NULL,
  request_id TEXT,
  pinned INTEGER NOT NULL,
  updated_at INTEGER NOT NULL,
  data TEXT NOT NULL
);
CREATE INDEX changesets_by_status ON changesets (status);
CREATE INDEX changesets_by_agent ON changesets (agent);
CREATE INDEX changesets_by_request ON changesets (agent, request_id) WHERE request_id IS NOT NULL;
CREATE INDEX changesets_pinned ON changesets (updated_at) WHERE pinned = 1;

-- File contents, from when a changeset arrives until git has them under a ref.
CREATE TABLE changeset_blobs (changeset TEXT PRIMARY KEY, data TEXT NOT NULL);

-- The changeset of each agent's latest call, until it starts a task.
CREATE TABLE latest_changesets (agent TEXT PRIMARY KEY, changeset TEXT NOT NULL, asked_hash TEXT NOT NULL) WITHOUT ROWID;

-- Branches that are being moved. After a crash, these and git decide what landed.
CREATE TABLE land_intents (id TEXT PRIMARY KEY, data TEXT NOT NULL);
