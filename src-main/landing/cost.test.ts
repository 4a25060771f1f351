import fs from 'node:fs'
import { expect, test, vi } from 'vitest'
import { CatFile } from '../base/git/cat-file'
import { checkSettings, counted } from '../testing/checks'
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

/** Agents whose changesets all wait for the end of a pause. */
async function waitingLands(count, files, changesOf) {
  const box = sandbox()
  const repo = box.repo('shop', files)
  const host = await serveWorkspace(repo.dir)
  const agents = await host.agents(...Array.from({ length: count }, (_, n) => `a${n}`))
  await host.operator.request('pause.set', { paused: true })
  await Promise.all(agents.map((agent, n) => agent.land(changesOf(n))))
  const resume = async () => {
    await host.operator.request('pause.set', { paused: false })
    await eventually(
      async () => (await host.operator.request('changesets.list', { statuses: ['waiting'] })).length === 0,
    )
  }
  return { repo, host, agents, resume }
}

test('a land on top of a recent land asks git for none of its files', async () => {
  const version = (n, value) => ({ [`src/f${n}.ts`]: `export const f${n} = ${value}\n` })
  const { agents, resume } = await waitingLands(AGENTS, { 'src/a.txt': rows() }, (n) => version(n, 1))
  await resume()
  const asked = vi.spyOn(CatFile.prototype, 'ask')
  await Promise.all(agents.map((agent, n) => agent.land(version(n, 2))))
  const answers = await Promise.all(asked.mock.results.map(({ value }) => value))
  expect(answers.filter((object) => object?.type === 'tree').length).toBeGreaterThan(0)
  expect(answers.filter((object) => object?.type === 'blob')).toEqual([])
})

test('a long queue lands in two batches, and each reads its head a few times', async () => {
  const { repo, resume } = await waitingLands(140, { 'a.txt': rows() }, (n) => ({ [`src/f${n}.ts`]: `${n}\n` }))
  const read = vi.spyOn(fs, 'readFileSync')
  await resume()
  const heads = read.mock.calls.filter(([file]) => String(file) === `${repo.dir}/.git/refs/heads/main`)
  expect(heads.length).toBeGreaterThan(0)
  expect(heads.length).toBeLessThan(30)
  expect(repo.git('rev-list', '--count', 'main@{1}..main')).toBe('12')
  expect(repo.git('rev-list', '--count', 'main@{2}..main@{1}')).toBe('128')
})

test('a long queue behind a gate is checked as one batch', async () => {
  const files = checkSettings('true')
  const { repo, resume } = await waitingLands(140, files, (n) => ({ [`src/f${n}.ts`]: `${n}\n` }))
  await resume()
  await eventually(() => repo.git('rev-list', '--count', 'main') === '141')
  expect(counted('runs')).toBe(1)
})
