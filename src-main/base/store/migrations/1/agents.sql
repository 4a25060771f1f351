CREATE TABLE agents (name TEXT PRIMARY KEY, data TEXT NOT NULL);

-- `lasting` marks the token that the operator was shown. The others went to relays, and the oldest make way.
CREATE TABLE agent_tokens (hash TEXT PRIMARY KEY, agent TEXT NOT NULL, lasting INTEGER NOT NULL);
CREATE INDEX agent_tokens_by_agent ON agent_tokens (agent);
