-- The tokens that browsers got for one-use codes, so that a tab carries on after a restart.
CREATE TABLE operator_tokens (hash TEXT PRIMARY KEY, issued_at INTEGER NOT NULL);
