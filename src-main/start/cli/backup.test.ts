import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { Intents } from '../../landing/publish/intents'
import { Store } from '../../base/store/database'
import { swarmdeck } from '../../testing/command-line'
import { testHost } from '../../testing/host'
import { sandbox } from '../../testing/sandbox'
import { backUp, restoreBackup } from './backup'
import { startHost } from '../../host/host'
import { makeStateDir } from '../../base/workspace/state-folder'

test('a backup made while agents work brings back tokens, sessions and the port after the state is lost', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const { session } = await ada.start('Round invoice totals')
  let done = false
  const backingUp = swarmdeck(['backup', host.box.root, '--json'], { cwd: host.root }).finally(() => (done = true))
  while (!done) await ada.call('who')
  const { file } = (await backingUp).json
  expect(fs.statSync(file).mode & 0o777).toBe(0o600)
  await expect(restoreBackup(host.root, file)).rejects.toMatchObject({ code: 'host_running' })

  const { mcp_url, state_dir } = host.info
  await host.stop()
  fs.rmSync(state_dir, { recursive: true })
  expect((await swarmdeck(['backup', '--restore', file], { cwd: host.root })).code).toBe(0)
  await host.start()
  expect(host.info.mcp_url).toBe(mcp_url)
  expect((await ada.call('task_update')).session).toBe(session)
  expect(host.core.pause.paused).toBe(true)
})

test('restoring keeps what it replaces, and what is no backup of this workspace replaces nothing', async () => {
  const host = await testHost()
  const { file } = backUp(host.root, path.join(host.box.root, 'whole'))
  expect(() => backUp(host.root, file)).toThrow('exists already')
  await host.operator.request('agents.add', { names: ['later'] })
  await host.stop()
  const database = path.join(host.info.state_dir, 'state.db')
  const before = fs.readFileSync(database)

  const whole = fs.readFileSync(file)
  for (const content of ['', 'not a database', whole.subarray(0, whole.length / 2), before]) {
    fs.writeFileSync(`${file}.bad`, content)
    await expect(restoreBackup(host.root, `${file}.bad`)).rejects.toMatchObject({ code: 'not_a_backup' })
  }
  await expect(restoreBackup(host.box.repo('other', {}).dir, file)).rejects.toMatchObject({ code: 'other_workspace' })
  expect(fs.readFileSync(database).equals(before)).toBe(true)

  const { replaced } = await restoreBackup(host.root, file)
  expect(fs.readFileSync(replaced!).equals(before)).toBe(true)
  expect((await swarmdeck(['agent', 'list', '--json'], { cwd: host.root })).json).toEqual([])
})

test('a backup from the middle of a land does not touch the checkout when it is restored', async () => {
  const host = await testHost()
  const from = host.repo.head()
  const to = host.repo.commit({ 'new.txt': 'mine by now\n' })
  const move = { project: '.', ref: 'refs/heads/main', from, to, checkout: host.root, adopted: [], members: [] }
  new Intents(host.core.store).record([move])
  const { file } = backUp(host.root)
  await host.stop()
  host.repo.git('reset', '--soft', from)
  await restoreBackup(host.root, file)
  await host.start()
  await host.operator.request('pause.set', { paused: false })
  expect(await (await host.agent('ada')).land({ 'src/a.txt': 'next\n' })).toMatchObject({ status: 'landed' })
  expect(new Intents(host.core.store).abandoned()).toEqual([])
  expect(host.repo.git('status', '--porcelain')).toBe('A  new.txt')
})

describe('a database that cannot be used is named and left as it is', () => {
  test.each([
    ['database_damaged', 'its head is gone', (bytes: Buffer) => bytes.fill(7, 0, 200)],
    ['database_damaged', 'a page is gone', (bytes: Buffer) => bytes.fill(7, 8192, 12_288)],
    ['database_damaged', 'its end is gone', (bytes: Buffer) => bytes.subarray(0, 20_000)],
    ['database_too_new', 'it is newer', (bytes: Buffer) => bytes.fill(9, 63, 64)],
  ])('%s when %s', async (code, _, spoil) => {
    const box = sandbox()
    const { dir } = box.repo('shop', { a: '' })
    new Store(path.join(box.root, 'sound.db')).close()
    const bytes = spoil(fs.readFileSync(path.join(box.root, 'sound.db')))
    const file = path.join(makeStateDir(dir), 'state.db')
    fs.writeFileSync(file, bytes)
    await expect(startHost({ root: dir })).rejects.toMatchObject({ code, message: expect.stringContaining(file) })
    expect(fs.readFileSync(file).equals(bytes)).toBe(true)
  })
})
