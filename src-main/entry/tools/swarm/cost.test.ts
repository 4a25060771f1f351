import { expect, test, vi } from 'vitest'
import { serveWorkspace } from '../../../testing/host'
import { rows, sandbox } from '../../../testing/sandbox'

const AGENTS = 16

async function scene() {
  const repo = sandbox().repo('shop', { 'src/a.txt': rows() })
  const host = await serveWorkspace(repo.dir)
  const agents = await host.agents(...Array.from({ length: AGENTS }, (_, n) => `a${n}`))
  await agents[0].call('read_file', { path: 'src/a.txt' })
  const spies = (['run', 'get', 'all'] as const).map((method) => vi.spyOn(host.core.store, method))
  const statements = () => spies.flatMap((spy) => spy.mock.calls.map((call) => call.find((one) => typeof one === 'string')))
  return { host, agents, statements }
}

test('tasks that start together, and reads that come together, are stored in one commit', async () => {
  const { host, agents, statements } = await scene()
  const { tasks, readVersions } = host.parts.coordination
  const work = agents.flatMap(({ name }) => [
    tasks.start({ agent: name, task: `Mend ${name}`, paths: [`src/${name}.txt`] }, { actor: name }),
    readVersions.noteRead(name, 'src/a.txt', null, { from: 0 }),
  ])
  await Promise.all(work)
  expect(host.parts.coordination.sessions.live()).toHaveLength(AGENTS)
  // The task board may have caught up in between.
  expect(statements().filter((sql) => sql === 'COMMIT').length).toBeLessThanOrEqual(2)
})

test('a start that is repeated before its commit resumes the same session', async () => {
  const { host } = await scene()
  const { tasks } = host.parts.coordination
  const [first, second] = await Promise.all([1, 2].map(() => tasks.start({ agent: 'a0', task: 'Mend' }, { actor: 'a0' })))
  expect([first.resumed, second.resumed, second.session.id]).toEqual([false, true, first.session.id])
})

test('a task that meets no other work takes a few statements, and its listings none', async () => {
  const { host, agents, statements } = await scene()
  const ofCalls = () => statements().filter((sql) => !/^(BEGIN|COMMIT)/.test(sql))
  await Promise.all(agents.map((agent) => agent.start(`Mend ${agent.name}`, { paths: [`src/${agent.name}.txt`] })))
  host.parts.tasks.board.catchUp()
  const started = ofCalls().length
  expect(started / AGENTS).toBeLessThan(11)

  for (const tool of ['list_files', 'log', 'who']) await Promise.all(agents.map((one) => one.call(tool, { path: 'src' })))
  expect(ofCalls().length - started).toBeLessThan(AGENTS)
})
