import fs from 'node:fs'
import { expect, test } from 'vitest'
import { recoveryCommand } from '@shared/repos'
import { twoMachines } from '../../../testing/machines'
import { manyRepos, script } from '../../../testing/many-repos'

async function ended({ operator }, method, input) {
  const { call: id } = await operator.request(method, input)
  await expect.poll(async () => (await operator.request('calls.get', { id })).ended_at).toBeDefined()
  return operator.request('calls.get', { id })
}

test("the operator's command is partial where some fail, is found, replayed and in the timeline", async () => {
  const { host } = await manyRepos()
  const { operator } = host
  const projects = ['web', 'lib', 'api']
  const { id } = await ended(host, 'repos.exec', { projects, line: '! grep lib README' })
  const found = await operator.request('calls.list', { filter: 'status:Partial agent:Operator project:LIB' })
  expect(found.calls).toMatchObject([{ id }])
  const replayed = await operator.request('calls.replay', { id, confirmed: true })
  expect(replayed).toMatchObject({ agent: 'operator', outcome: 'partial', projects, replay_of: id })
  const { calls } = await operator.request('calls.list', { filter: 'tool:repos.exec,calls.replay' })
  expect(calls.map(({ outcome }) => outcome)).toEqual(['partial', 'started'])

  const failed = await ended(host, 'repos.exec', { projects, line: 'false' })
  expect((await operator.request('calls.list', { filter: 'status:failed' })).calls).toMatchObject([{ id: failed.id }])
  const { call } = await operator.request('repos.exec', { projects, line: 'sleep 600' })
  await operator.request('calls.cancel', { id: call })
  const kinds = (await operator.request('events.list', {})).events.map(({ kind }) => kind)
  expect(kinds.filter((kind) => kind.startsWith('command.'))).toEqual([
    ...Array(3).fill('command.failed'),
    'command.cancelled',
  ])

  const pulled = await ended(host, 'repos.pull', { projects })
  expect([pulled.status, ...pulled.lines.map(({ state }) => state)]).toEqual(['ok', 'skipped', 'skipped', 'skipped'])
})

test("a rollback's command brings back both the commits and the files on top of them", async () => {
  const { host, ada, lib } = await manyRepos()
  const command = script('echo 1 > README; git commit -qam one; echo 2 > README; echo 3 > new; exit 1')
  const { rollback } = await ada.try('meta_batch_execute', { command, atomic: true, projects: ['lib'] })
  await ended(host, 'repos.exec', { projects: ['lib'], line: recoveryCommand(rollback.restored[0]) })
  expect([lib.show('README'), lib.read('README'), lib.read('new')]).toEqual(['1\n', '2\n', '3\n'])
})

test('how fresh a project is follows a fetch by the operator or an agent, an edit in the way and a repair by hand', async () => {
  const { remote, laptop, desktop } = await twoMachines()
  const { host, repo } = laptop
  const state = async () => (await host.operator.request('sync.list', {}))[0]
  fs.renameSync(remote.dir, `${remote.dir}.away`)
  await ended(host, 'repos.fetch', { projects: ['.'] })
  await expect.poll(async () => (await state()).error).toBeDefined()
  fs.renameSync(`${remote.dir}.away`, remote.dir)
  await ended(host, 'repos.pull', { projects: ['.'] })
  await expect.poll(async () => (await state()).error).toBeUndefined()

  for (const tool of ['meta_git_fetch', 'meta_git_pull']) {
    fs.renameSync(remote.dir, `${remote.dir}.away`)
    await laptop.agent.try(tool)
    await expect.poll(async () => (await state()).error, { message: tool }).toBeDefined()
    await host.operator.request('sync.now', {})
    fs.renameSync(`${remote.dir}.away`, remote.dir)
    await laptop.agent.call(tool)
    await expect.poll(async () => (await state()).error, { message: tool }).toBeUndefined()
  }

  repo.write({ 'a.txt': 'mine' })
  await desktop.agent.land({ 'a.txt': 'theirs' })
  expect((await host.operator.request('sync.now', {}))[0].behind?.message).toContain('"a.txt"')
  const syncs = await host.operator.request('calls.list', { filter: 'tool:sync.now' })
  expect(syncs.calls.map(({ outcome }) => outcome)).toEqual(['partial', 'failed', 'failed'])
  repo.commit({})
  const [diverged] = await host.operator.request('sync.now', {})
  expect([diverged.diverged?.code, diverged.behind]).toEqual(['diverged', undefined])
  repo.git('reset', '--quiet', '--hard', 'origin/main')
  const stop = host.operator.subscribe('repos', {}, () => {})
  await expect.poll(async () => (await state()).diverged).toBeUndefined()
  stop()
})
