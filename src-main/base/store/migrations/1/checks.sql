-- `key` names the trees and settings of a run. It is null for a result that is not to be used again.
CREATE TABLE check_runs (seq INTEGER PRIMARY KEY, key TEXT, passed INTEGER NOT NULL, data TEXT NOT NULL);
CREATE INDEX check_runs_by_key ON check_runs (key) WHERE key IS NOT NULL;

CREATE TABLE branch_health (project TEXT NOT NULL, ref TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (project, ref));
