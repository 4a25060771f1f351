-- How each project's last sync with its remote went. Refused credentials stay refused across a restart.
CREATE TABLE sync_states (project TEXT PRIMARY KEY, data TEXT NOT NULL);
