CREATE TABLE tasks (id TEXT PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE task_texts (task TEXT PRIMARY KEY, text TEXT NOT NULL);
-- The statuses that a task has had.
CREATE TABLE task_steps (task TEXT NOT NULL, at INTEGER NOT NULL, status TEXT NOT NULL, why TEXT NOT NULL);
CREATE INDEX task_steps_by_task ON task_steps (task);

ALTER TABLE changesets ADD COLUMN session TEXT;
UPDATE changesets SET session = data ->> 'session';
CREATE INDEX changesets_by_session ON changesets (session);

-- The rest makes a task of each launch, automation run and task_start that format 1 holds.
-- `json_patch('{}', ...)` leaves out the fields that are null.
UPDATE launches SET data = json_set(data, '$.task_id', 'task_' || substr(id, 8));

-- A run outlasts its launch, and then stands in for it.
CREATE TEMP TABLE old_launches AS
  SELECT data ->> 'task_id' AS task, data ->> 'session' AS session, data ->> 'agent' AS agent,
    data ->> 'at' AS began, data ->> 'at' AS ended, data
  FROM launches
  UNION ALL
  SELECT 'task_' || substr(run.data ->> 'launch', 8), NULL, run.automation,
    run.data ->> 'started_at', coalesce(run.data ->> 'ended_at', run.data ->> 'started_at'),
    json_patch('{}', json_object(
      'launch', run.data ->> 'launch', 'launcher', automation.data ->> 'launcher', 'origin', 'automation',
      'agent', run.automation, 'task', automation.data ->> 'prompt', 'task_key', automation.data ->> 'targetTaskId',
      'state', 'exited', 'outcome', iif(run.status = 'running', 'stopped', run.status),
      'evidence', coalesce(run.data ->> 'ending', 'The host ended under it.'), 'exit_code', run.data ->> 'exit_code',
      'at', coalesce(run.data ->> 'ended_at', run.data ->> 'started_at')))
  FROM automation_runs AS run JOIN automations AS automation ON automation.id = run.automation
  WHERE run.data ->> 'launch' NOT IN (SELECT id FROM launches);
CREATE INDEX old_launches_by_session ON old_launches (session);
CREATE INDEX old_launches_by_agent ON old_launches (agent);

CREATE TEMP TABLE old_sessions AS
  SELECT id, agent, data ->> 'startedAt' AS began, coalesce(ended_at, data ->> 'changedAt') AS ended, coalesce(
    (SELECT task FROM old_launches WHERE session = sessions.id),
    (SELECT task FROM old_launches WHERE agent = sessions.agent AND sessions.data ->> 'startedAt' BETWEEN began AND ended),
    'task_' || substr(id, 5)) AS task
  FROM sessions
  WHERE data ->> 'origin' = 'task' AND (
    ended_at IS NULL OR id IN (SELECT session FROM worktrees)
    OR id IN (SELECT id FROM sessions WHERE data ->> 'origin' = 'task' ORDER BY ended_at DESC LIMIT 10000))
  ORDER BY began;
CREATE INDEX old_sessions_by_id ON old_sessions (id);
CREATE INDEX old_sessions_by_task ON old_sessions (task);
UPDATE sessions SET data = json_set(data, '$.taskId', (SELECT task FROM old_sessions WHERE id = sessions.id))
WHERE id IN (SELECT id FROM old_sessions);

CREATE TEMP TABLE old_tasks AS
  SELECT *, trim(substr(words, 1, min(200, instr(words || char(10), char(10)) - 1)), char(9, 13, 32)) AS title FROM (
    SELECT *, ltrim(text, char(9, 10, 13, 32)) AS words FROM (
      SELECT task, data ->> 'task' AS text, data ->> 'task_key' AS key, ended, data AS launch,
        coalesce((SELECT min(began) FROM old_sessions WHERE task = old_launches.task), began) AS began,
        iif(data ->> 'origin' = 'automation', 'automation', 'operator') AS origin
      FROM old_launches
      UNION ALL
      SELECT task, data ->> 'task', data ->> 'taskKey', ended, NULL, began, 'session'
      FROM old_sessions JOIN sessions USING (id) WHERE task NOT IN (SELECT task FROM old_launches)));

INSERT INTO task_texts SELECT task, text FROM old_tasks;
INSERT INTO tasks
  SELECT task, json_patch('{}', json_object(
    'id', task, 'title', title, 'key', nullif(key, ''), 'origin', origin, 'createdAt', began, 'updatedAt', ended,
    'launcher', launch ->> 'launcher', 'projects', launch -> 'projects',
    'automation', iif(origin = 'automation', launch ->> 'agent', NULL),
    'launches', json(iif(launch IS NULL, '[]', json_array(json_set(json_remove(launch, '$.task'), '$.title', title)))),
    'sessions', json((SELECT json_group_array(json_object('session', id, 'agent', agent)) FROM old_sessions WHERE task = old_tasks.task))))
  FROM old_tasks ORDER BY began;

DROP TABLE old_launches;
DROP TABLE old_sessions;
DROP TABLE old_tasks;
