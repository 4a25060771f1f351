import { expect, test, vi } from 'vitest'
import { serveWorkspace } from '../../../testing/host'
import { rows, sandbox } from '../../../testing/sandbox'

const COUNT = 16
const numbers = [...Array(COUNT).keys()]

async function scene() {
  const host = await serveWorkspace(sandbox().repo('shop', { 'src/a.txt': rows() }).dir)
  const ada = await host.agent('ada')
  await ada.call('read_file', { path: 'src/a.txt' })
  const spies = (['run', 'get', 'all'] as const).map((method) => vi.spyOn(host.core.store, method))
  const statements = () =>
    spies.flatMap((spy) => spy.mock.calls.map((call) => call.find((one) => typeof one === 'string')))
  /** In one request, so that they arrive in one turn. */
  const together = async (calls) => {
    const batch = calls.map(([name, args], id) => {
      return { jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } }
    })
    const headers = {
      authorization: `Bearer ${ada.token}`,
      'content-type': 'application/json',
      accept: 'application/json',
    }
    const response = await fetch(host.info.mcp_url, { method: 'POST', headers, body: JSON.stringify(batch) })
    const results = (await response.json()).map(({ result }) => result.structuredContent)
    expect(results.filter(({ error }) => error)).toEqual([])
    return results
  }
  return { host, statements, together }
}

const starts = numbers.map((n) => ['task_start', { task: `Mend ${n}`, paths: [`src/${n}.txt`] }])

test('tasks that start together, and reads that come together, share their commits', async () => {
  const { statements, together } = await scene()
  await together([...starts, ...numbers.map(() => ['read_file', { path: 'src/a.txt' }])])
  const commits = statements().filter((sql) => sql === 'COMMIT').length
  expect(commits).toBeGreaterThan(0)
  // The task board commits too, in slices.
  expect(commits).toBeLessThan(COUNT)
})

test('a start that is repeated before its commit resumes the same session', async () => {
  const { together } = await scene()
  const answers = await together([starts[0], starts[0]])
  expect(answers.filter(({ resumed }) => resumed)).toHaveLength(1)
  expect(answers[0].session).toBe(answers[1].session)
})

test('a task that meets no other work takes a few statements, and listings take none', async () => {
  const { host, statements, together } = await scene()
  const count = () => statements().filter((sql) => !/^(BEGIN|COMMIT)/.test(sql)).length
  await together(starts)
  await host.operator.request('tasks.list', {})
  const started = count()
  expect(started / COUNT).toBeLessThan(11)
  await together(numbers.flatMap(() => ['list_files', 'log', 'who'].map((tool) => [tool, { path: 'src' }])))
  expect(count() - started).toBeLessThan(COUNT)
})
