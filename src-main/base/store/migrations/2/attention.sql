CREATE TABLE questions (id TEXT PRIMARY KEY, task TEXT, data TEXT NOT NULL);
CREATE INDEX questions_by_task ON questions (task);
-- All that agents had used by a moment.
CREATE TABLE usage_totals (at INTEGER NOT NULL, data TEXT NOT NULL);
CREATE INDEX usage_totals_by_time ON usage_totals (at);
INSERT INTO usage_totals VALUES (0, '{"input_tokens":0,"output_tokens":0}');
-- `id` is a task's, or `day`.
CREATE TABLE budget_accounts (id TEXT PRIMARY KEY, data TEXT NOT NULL);
-- `mark` is `told` or `dismissed`.
CREATE TABLE attention_marks (key TEXT PRIMARY KEY, mark TEXT NOT NULL);
CREATE TABLE last_look (at INTEGER NOT NULL);
