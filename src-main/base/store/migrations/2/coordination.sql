-- Every version of the file that the agent may hold, as JSON. A row that has it leaves `mode` and `oid` empty.
ALTER TABLE read_versions ADD COLUMN holding TEXT;
