-- Atomic batches that have begun to change projects. One that no call is running was cut short by a crash.
CREATE TABLE batches (call TEXT PRIMARY KEY, data TEXT NOT NULL);
