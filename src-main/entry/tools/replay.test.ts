import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { rows } from '../../testing/sandbox'
import { startInWorktree } from '../../testing/worktree'

async function withAda() {
  const host = await testHost()
  const ada = await host.agent('ada')
  const replay = async (tool: string, args?) => {
    const { calls } = await host.operator.request('calls.list', {})
    const { id } = calls.find((call) => call.tool === tool)!
    return host.operator.request('calls.replay', { id, arguments: args, confirmed: true })
  }
  const state = (session: string) => host.operator.request('sessions.get', { session })
  return { host, ada, replay, state }
}

test.each([true, false])(
  "a replayed land leaves the agent's later session alone (it had a task: %s)",
  async (hadTask) => {
    const { host, ada, replay, state } = await withAda()
    if (hadTask) await ada.start('Round totals')
    await ada.land({ 'old.txt': 'old\n' })
    const { session } = await ada.start('Rename the logger')
    // The second replays the first replay.
    for (const content of ['again\n', 'once more\n']) {
      expect((await replay('commit_and_land', { changes: [{ path: 'old.txt', content }] })).outcome).toBe('landed')
      const [newest] = await host.operator.request('changesets.list', {})
      expect(newest.session).not.toBe(session)
    }
    expect((await state(session)).state).not.toBe('ended')
    expect((await ada.call('task_end')).session).toBe(session)
  },
)

test('replays of calls from an ended session touch neither a later worktree nor the checkout', async () => {
  const { host, ada, replay } = await withAda()
  const old = await startInWorktree(ada, 'Round totals')
  old.write({ 'old.txt': 'old\n' })
  await ada.call('commit_and_land')
  await ada.call('meta_exec', { command: ['touch', 'made.txt'] })
  await ada.call('task_update', { claims: ['src'] })
  await ada.call('task_end')
  const tree = await startInWorktree(ada, 'Rename the logger')
  tree.write({ 'half-done.txt': 'x\n' })
  for (const tool of ['commit_and_land', 'meta_exec', 'task_update', 'task_end'])
    expect((await replay(tool)).error?.code).toBe('session_ended')
  expect([host.repo.git('status', '--porcelain'), tree.git('status', '--porcelain')]).toEqual(['', '?? half-done.txt'])
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['half-done.txt'])
})

test("a replayed read does not count as the agent's, so its old copy still undoes nothing", async () => {
  const { host, ada, replay } = await withAda()
  await ada.call('read_file', { path: 'src/a.txt' })
  host.repo.commit({ 'src/a.txt': rows({ 18: 'by hand' }) })
  await replay('read_file')
  await ada.land({ 'src/a.txt': rows({ 2: 'ada' }) })
  expect(host.repo.show('src/a.txt')).toBe(rows({ 2: 'ada', 18: 'by hand' }))
})

test('a replay acts in a session that is still live, and supersedes nothing', async () => {
  const { host, ada, replay } = await withAda()
  const { session } = await ada.start('Round totals')
  await host.operator.request('pause.set', { paused: true })
  await ada.land({ 'new.txt': 'mine\n' })
  await replay('commit_and_land', { changes: [{ path: 'new.txt', content: 'replayed\n' }] })
  const waiting = { session, status: 'waiting' }
  expect(await host.operator.request('changesets.list', {})).toMatchObject([waiting, waiting])
})
