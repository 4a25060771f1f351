CREATE TABLE launches (id TEXT PRIMARY KEY, data TEXT NOT NULL, screen TEXT);

CREATE TABLE launch_limit (at_once INTEGER NOT NULL);

CREATE TABLE trusted_mcp_servers (name TEXT PRIMARY KEY, hash TEXT NOT NULL);
