-- What the operator has allowed for the workspace, such as `command: npm test`.
CREATE TABLE permission_rules (rule TEXT PRIMARY KEY);
-- A run is a launch, or a conversation that the user started.
CREATE TABLE agent_usage (run TEXT PRIMARY KEY, agent TEXT NOT NULL, data TEXT NOT NULL);
