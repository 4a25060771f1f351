import { expect, test, vi } from 'vitest'
import { traceGit } from '../testing/git-trace'
import { serveWorkspace } from '../testing/host'
import { eventually, rows, sandbox } from '../testing/sandbox'

const AGENTS = 30

test('a batch takes the same git processes however many land in it, and each land a few statements', async () => {
  const box = sandbox()
  const repo = box.repo('shop', { 'src/a.txt': rows() })
  const started = traceGit(box)
  const host = await serveWorkspace(repo.dir)
  const agents = await host.agents(...Array.from({ length: AGENTS + 1 }, (_, n) => `a${n}`))
  await agents.pop()!.land({ 'src/first.txt': 'x' })
  await host.operator.request('pause.set', { paused: true })
  await Promise.all(agents.map((agent) => agent.land({ [`src/${agent.name}.txt`]: 'x' })))

  await host.core.repositories.at(repo.dir).gits.release()
  const before = started().length
  await host.operator.request('pause.set', { paused: false })
  await eventually(async () => (await host.operator.request('changesets.list', { statuses: ['waiting'] })).length === 0)
  expect(started().slice(before)).toEqual(['fast-import', 'update-ref', 'read-tree'])

  const statements = (['run', 'get', 'all'] as const).map((method) => vi.spyOn(host.core.store, method))
  await Promise.all(agents.map((agent) => agent.land({ [`src/${agent.name}.txt`]: 'y' })))
  expect(statements.reduce((sum, spy) => sum + spy.mock.calls.length, 0) / AGENTS).toBeLessThan(36)
})
