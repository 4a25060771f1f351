import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { open } from '../../base/store/database-file'
import { MIGRATIONS } from '../../base/store/migrations'
import { DATABASE_FILE, makeStateDir } from '../../base/workspace/state-folder'
import { serveWorkspace } from '../../testing/host'
import { eventually, sandbox, writeFiles } from '../../testing/sandbox'
import { SCRIPTED_SETTINGS } from '../../testing/scripted-launcher'

const STORED = path.join(import.meta.dirname, '../../testing/stored-launches')
const STORED_AT = 1798622173000

test("format 1's launches and runs are tasks with their true outcomes, and their work goes on", async () => {
  // Or they would have been forgotten.
  vi.useFakeTimers({ toFake: ['Date'], now: STORED_AT + 60_000, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  const repo = sandbox().repo('shop')
  repo.git('fetch', '--quiet', '--update-head-ok', path.join(STORED, 'shop.bundle'), '+refs/*:refs/*')
  repo.git('reset', '--quiet', '--hard')
  // As if the third launch had not landed the same file as the first one left.
  repo.git('rm', '--quiet', 'draft.txt')
  repo.commit({})
  writeFiles(repo.dir, { 'swarmdeck.yaml': SCRIPTED_SETTINGS })
  const db = open(path.join(makeStateDir(repo.dir), DATABASE_FILE))
  db.exec(`${MIGRATIONS[0]}${fs.readFileSync(path.join(STORED, 'rows.sql'), 'utf8')}PRAGMA user_version = 1`)
  db.close()

  const { operator } = await serveWorkspace(repo.dir)
  const tasks = await eventually(async () => {
    const listed = await operator.request('tasks.list', {})
    return listed.every(({ status }) => status !== 'working' && status !== 'queued') && listed.toReversed()
  })
  const run = { title: 'Tidy up', origin: 'automation', status: 'no_change' }
  expect(tasks).toMatchObject([
    { title: 'edit fail', task_key: 'T-1', status: 'unlanded', agent: 'script-1', files: 1 },
    { title: 'fail', status: 'failed', why: 'It left no work. Exited with status 3.' },
    { title: 'edit land', status: 'landed', commits: [{ project: '.' }] },
    run,
    run,
    { title: 'Write the guide', status: 'no_change' },
  ])
  expect(tasks.slice(0, 5).filter(({ updated_at }) => updated_at > STORED_AT)).toEqual([])
  const ran = { status: 'succeeded', task: { status: 'no_change', why: expect.stringContaining('nothing landed') } }
  expect(await operator.request('automations.runs', { automationId: tasks[3].automation })).toMatchObject([ran, ran])

  expect(await operator.request('tasks.land', { task: 'T-1', force: true })).toMatchObject({ status: 'landed' })
  expect(repo.read('draft.txt')).toBe('half done\n')
})
