-- How each project's last sync with its remote went. Refused credentials stay refused across a restart.
CREATE TABLE sync_states (project TEXT PRIMARY KEY, data TEXT NOT NULL);

-- One row, from which this host is named in a shared database.
CREATE TABLE host_seed (id INTEGER PRIMARY KEY, seed TEXT NOT NULL);

-- Task branches that are in flight, or whose session may still land again.
CREATE TABLE pull_requests (project TEXT NOT NULL, ref TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (project, ref));
