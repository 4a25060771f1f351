CREATE TABLE automations (id TEXT PRIMARY KEY, data TEXT NOT NULL);

CREATE TABLE automation_runs (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  automation TEXT NOT NULL,
  status TEXT NOT NULL,
  data TEXT NOT NULL,
  output TEXT NOT NULL
);
CREATE INDEX automation_runs_by_automation ON automation_runs (automation, seq);
