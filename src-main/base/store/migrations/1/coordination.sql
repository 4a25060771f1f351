CREATE TABLE sessions (id TEXT PRIMARY KEY, agent TEXT NOT NULL, ended_at INTEGER, data TEXT NOT NULL);
CREATE INDEX sessions_by_end ON sessions (ended_at);

-- `subject` is another session, a commit or a crowd.
CREATE TABLE seen (
  session TEXT NOT NULL,
  subject TEXT NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (session, subject)
) WITHOUT ROWID;

CREATE TABLE told (session TEXT NOT NULL, data TEXT NOT NULL);
CREATE INDEX told_by_session ON told (session);

-- Messages that their agent has not been sent yet.
CREATE TABLE messages (id TEXT PRIMARY KEY, agent TEXT NOT NULL, notice TEXT NOT NULL);

CREATE TABLE read_versions (
  agent TEXT NOT NULL,
  path TEXT NOT NULL,
  mode TEXT NOT NULL,
  oid TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (agent, path)
) WITHOUT ROWID;

CREATE TABLE lands (commit_id TEXT PRIMARY KEY, task_key TEXT, at INTEGER NOT NULL, data TEXT NOT NULL);
CREATE INDEX lands_by_task ON lands (task_key, at) WHERE task_key IS NOT NULL;
