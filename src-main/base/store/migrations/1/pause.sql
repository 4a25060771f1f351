-- Holds one row while the operator has paused the workspace.
CREATE TABLE pause (since INTEGER NOT NULL);
