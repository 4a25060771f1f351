import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { readEvent } from '@shared/event-kinds'
import { decodeRun } from '@shared/timeline/run-file'
import { open } from '../base/store/database-file'
import { MIGRATIONS } from '../base/store/migrations'
import { serveWorkspace, TestAgent } from '../testing/host'
import { rows, sandbox } from '../testing/sandbox'
import { storeState } from '../testing/stored-state'
import { restoreBackup } from '../start/cli/backup'
import { makeStateDir } from '../base/workspace/state-folder'

const folderOf = (format: number) => path.join(import.meta.dirname, '../testing/stored-formats', String(format))

test.runIf(process.env.npm_lifecycle_event === 'store-format')("today's format is stored", async () => {
  await storeState(folderOf(MIGRATIONS.length))
  expect(fs.readdirSync(folderOf(MIGRATIONS.length))).toContain('state')
})

async function copyState(dir: string, root: string) {
  await fs.promises.cp(path.join(dir, 'state'), makeStateDir(root), { recursive: true })
}

/** A backup is only for the path that it was made of. */
async function restoreHere(dir: string, root: string) {
  const file = `${root}.swarmdeck-backup`
  fs.copyFileSync(path.join(dir, 'shop.swarmdeck-backup'), file)
  const db = open(file)
  db.prepare('UPDATE backup_label SET root = ?').run([root])
  db.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  db.close()
  await restoreBackup(root, file)
}

describe.each(MIGRATIONS.map((_, index) => index + 1))('what was stored in format %i', (format) => {
  const dir = folderOf(format)

  test('the exported run opens', async () => {
    const run = await decodeRun(new Blob([fs.readFileSync(path.join(dir, 'shop.swarmdeck-run'))]))
    expect(run.changesets.map(({ status }) => status)).toEqual(['waiting', 'conflict', 'stopped', 'landed'])
    expect(run.events.map(readEvent).filter(({ subject }) => subject === 'unknown')).toEqual([])
  })

  test.each([
    ['state folder', copyState],
    ['backup', restoreHere],
  ])('the %s opens, and its work goes on', async (_, putInPlace) => {
    const { at, token } = JSON.parse(fs.readFileSync(path.join(dir, 'about.json'), 'utf8'))
    // Or its sessions would have expired, and its journal been trimmed.
    vi.useFakeTimers({ toFake: ['Date'], now: at + 1000, shouldAdvanceTime: true })
    onTestFinished(() => void vi.useRealTimers())
    const repo = sandbox().repo('shop')
    repo.git('fetch', '--quiet', '--update-head-ok', path.join(dir, 'shop.bundle'), 'refs/*:refs/*')
    repo.git('reset', '--quiet', '--hard')
    await putInPlace(dir, repo.dir)
    const { operator, info } = await serveWorkspace(repo.dir, { trust: false })
    const ada = new TestAgent('ada', token)
    await ada.connect(info.mcp_url)
    onTestFinished(() => ada.client.close())

    const { sessions, notices } = await ada.call('who')
    expect(sessions.map(({ agent }) => agent).toSorted()).toEqual(['ada', 'bo', 'cy'])
    expect(notices).toContainEqual(expect.objectContaining({ agent: 'bo', untrusted: { text: 'Unread' } }))
    expect((await ada.call('automation_list')).automations).toMatchObject([
      { prompt: 'Tidy up', lifecycleStatus: 'active' },
    ])
    const { calls } = await operator.request('calls.list', { filter: 'agent:cy tool:task_start' })
    expect((await operator.request('calls.get', { id: calls[0].id })).arguments).toEqual({
      task: 'Rename the columns',
    })
    const changesets = await operator.request('changesets.list', {})
    expect(changesets.map(({ status }) => status)).toEqual(['waiting', 'conflict', 'stopped', 'landed'])

    const [waiting, , stopped, landed] = changesets.map(({ changeset }) => changeset)
    expect((await ada.land({ 'src/a.txt': rows({ 1: 'ada' }) }, { request_id: 'first' })).changeset).toBe(landed)
    await operator.request('pause.set', { paused: false })
    expect((await ada.call('changeset_status', { changeset: waiting, wait_s: 45 })).status).toBe('landed')
    expect((await operator.request('changesets.force', { changeset: stopped })).status).toBe('landed')
    expect(repo.read('src/a.txt')).toBe(rows({ 1: 'ada', 20: 'bo' }))
    const [{ session }] = await operator.request('worktrees.list', {})
    await operator.request('sessions.restore', { session })
    const [restored] = await operator.request('worktrees.list', {})
    expect(fs.readFileSync(path.join(restored.path, 'draft.txt'), 'utf8')).toBe('draft\n')
  })
})
