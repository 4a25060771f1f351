import { expect, test } from 'vitest'
import { testHost } from '../../../testing/host'
import { startInWorktree } from '../../../testing/worktree'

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
