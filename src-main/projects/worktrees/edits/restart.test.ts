import { expect, onTestFinished, test, vi } from 'vitest'
import { Watcher } from '../../../base/workspace/watch'
import { gitCommandsFromNow, readsEveryFile } from '../../../testing/git-trace'
import { testHost } from '../../../testing/host'
import { rows } from '../../../testing/sandbox'
import { silenceWatcher, startInWorktree } from '../../../testing/worktree'

test('edits that a restart finds again are no new event', async () => {
  const host = await testHost()
  const [ada, bo] = await host.agents('ada', 'bo')
  const editors = async (after = 0) => {
    const { events } = await host.operator.request('events.list', { after })
    return events.filter(({ kind }) => kind === 'edits.changed').map(({ data }) => data.agent)
  }
  ;(await startInWorktree(ada, 'Round totals')).write({ 'src/a.txt': 'old\n' })
  await expect.poll(editors).toContain('ada')
  await host.restart()
  const { latest } = await host.operator.request('events.list', {})
  ;(await startInWorktree(bo, 'Rename the logger')).write({ 'src/b.txt': 'new\n' })
  await expect.poll(() => editors(latest)).toContain('bo')
  expect(await editors(latest)).not.toContain('ada')
})

test('after a start, a conflict is told and stops a land before any worktree is watched or scanned', async () => {
  const host = await testHost()
  const [ada, bo, cy] = await host.agents('ada', 'bo', 'cy')
  const [mine, theirs] = [await startInWorktree(ada, 'Round totals'), await startInWorktree(bo, 'Rename the logger')]
  mine.write({ 'src/a.txt': rows({ 3: 'ada' }) })
  await ada.call('overlaps')
  await host.stop()
  theirs.write({ 'src/b.txt': 'while the host was down\n' })
  silenceWatcher()
  await host.start()

  const commands = gitCommandsFromNow()
  theirs.write({ 'src/a.txt': rows({ 3: 'bo' }) })
  await expect.poll(async () => (await ada.call('who')).notices).toMatchObject([{ level: 'conflict', agent: 'bo' }])
  expect(commands().filter(readsEveryFile)).toEqual([])
  expect((await cy.land({ 'src/b.txt': 'cy\n' })).stopped_by).toMatchObject([{ agent: 'bo' }])
})

test('after a start, the worktrees of the agents that called last are watched first, and all in the end', async () => {
  const host = await testHost()
  const agents = await host.agents('ada', 'bo', 'cy', 'dee')
  const trees = []
  for (const agent of agents) trees.push(await startInWorktree(agent, `Task of ${agent.name}`))
  await agents[0]!.call('who')
  await host.stop()
  for (const [index, tree] of trees.entries()) tree.write({ [`${index}.txt`]: '' })
  const watch = vi.spyOn(Watcher.prototype, 'watch')
  onTestFinished(() => watch.mockRestore())
  await host.start()

  const changed = async () =>
    (await host.operator.request('sessions.list', {})).flatMap((one) => one.changed).toSorted()
  await expect.poll(changed).toEqual(['0.txt', '1.txt', '2.txt', '3.txt'])
  const dirs = trees.map(({ dir }) => dir)
  expect(watch.mock.calls.map(([dir]) => dirs.indexOf(dir)).filter((index) => index >= 0)).toEqual([0, 3, 2, 1])
})
