-- Narrow, so that a filter can run over all of it. `data` is the row as the operator gets it.
CREATE TABLE calls (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  agent TEXT NOT NULL,
  tool TEXT NOT NULL,
  status TEXT NOT NULL,
  outcome TEXT NOT NULL,
  projects TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  unheard INTEGER NOT NULL,
  search TEXT NOT NULL,
  data TEXT NOT NULL
);
CREATE INDEX calls_by_start ON calls (started_at, status);
CREATE INDEX calls_live ON calls (seq) WHERE status IN ('waiting', 'running');
CREATE INDEX calls_unheard ON calls (seq) WHERE unheard = 1;

CREATE TABLE call_bodies (
  seq INTEGER PRIMARY KEY,
  caller TEXT,
  arguments TEXT,
  result TEXT,
  text TEXT,
  lines TEXT NOT NULL
);

CREATE TABLE frames (
  seq INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  direction TEXT NOT NULL,
  agent TEXT,
  connection TEXT,
  call TEXT,
  call_seq INTEGER,
  method TEXT,
  refused INTEGER,
  bytes INTEGER NOT NULL,
  text TEXT NOT NULL
);
CREATE INDEX frames_by_call ON frames (call_seq) WHERE call_seq IS NOT NULL;

-- Programs that may still have processes. The next host ends whatever a crash leaves here.
CREATE TABLE programs (mark TEXT PRIMARY KEY, pid INTEGER, birth TEXT);
