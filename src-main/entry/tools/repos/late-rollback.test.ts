import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { startSwarmdeck, swarmdeck } from '../../../testing/command-line'
import { TestAgent } from '../../../testing/host'
import { manyRepos, script } from '../../../testing/many-repos'
import { eventually } from '../../../testing/sandbox'

const EDITS = 'echo batch > README'
const COMMITS = `${EDITS}; git commit -qam Batch`

type Workspace = Awaited<ReturnType<typeof manyRepos>>

/** The batch fails in `lib`, where a lock keeps the rollback from working. The lock is gone afterwards. */
async function failRollback({ ada, lib }: Workspace, text: string) {
  const command = script(`${text}; touch .git/index.lock; false`)
  const { rollback } = await ada.try('meta_batch_execute', { command, atomic: true, projects: ['lib'] })
  expect(rollback.status).toBe('failed')
  fs.rmSync(path.join(lib.dir, '.git/index.lock'))
}

/** A host is killed while the batch hangs in `lib`, after `web`. `meanwhile` runs before the next host starts. */
async function crash({ ada, host, root, box }: Workspace, text: string, meanwhile?: () => unknown) {
  await host.stop()
  const doomed = startSwarmdeck(['serve', '--json'], { cwd: root.dir })
  const agent = new TestAgent(ada.name, ada.token)
  await agent.connect((await doomed.firstLine()).mcp_url)
  const command = script(`${text}; test $p = web || { touch "$HOME/hangs"; sleep 600; }`)
  agent.try('meta_batch_execute', { command, atomic: true }).catch(() => {})
  await eventually(() => fs.existsSync(path.join(box.home, 'hangs')))
  doomed.child.kill('SIGKILL')
  await doomed.ended
  await agent.client.close()
  meanwhile?.()
  await host.start()
}

async function interrupted(interrupt: (workspace: Workspace) => Promise<void>) {
  const workspace = await manyRepos()
  await interrupt(workspace)
  const offered = () => workspace.host.operator.request('batches.interrupted', {})
  const { call } = (await offered())[0]!
  const rollBack = (force?: boolean) => workspace.host.operator.request('batches.rollBack', { call, force })
  return { ...workspace, call, offered, rollBack }
}

const refusal = (project: string, words: string) => [{ project, error: expect.stringContaining(words) }]

describe.each([
  ['a failed rollback', failRollback],
  ['a crash', crash],
])('the rollback after %s', (_, interrupt) => {
  const after = (text: string) => interrupted((workspace) => interrupt(workspace, text))

  test('is offered across restarts, until every project is back', async () => {
    const { host, web, lib, offered, rollBack } = await after(`${COMMITS}; echo x > new`)
    lib.write({ '.git/index.lock': '' })
    expect((await rollBack()).failed).toEqual(refusal('lib', 'index.lock'))
    await host.restart()
    expect(await offered()).toMatchObject([{ projects: ['lib'], failed: refusal('lib', 'index.lock') }])
    fs.rmSync(path.join(lib.dir, '.git/index.lock'))
    expect((await rollBack()).status).toBe('success')
    expect([await offered(), web.read('README'), lib.read('README')]).toEqual([[], 'web\n', 'lib\n'])
    expect(lib.git('status', '--porcelain')).toBe('')
  })

  test('keeps a later land, and takes away only the edits of the batch', async () => {
    const { ada, lib, rollBack } = await after(EDITS)
    expect((await ada.land({ 'lib/feature': 'ada\n' })).status).toBe('landed')
    expect((await rollBack()).status).toBe('success')
    expect([lib.show('feature'), lib.read('README'), lib.git('status', '--porcelain')]).toEqual(['ada\n', 'lib\n', ''])
  })

  test("refuses, even by force, when a land stands on the batch's commit", async () => {
    const { ada, lib, rollBack } = await after(COMMITS)
    const { commits } = await ada.land({ 'lib/feature': 'ada\n' })
    for (const force of [false, true]) expect((await rollBack(force)).failed).toEqual(refusal('lib', commits[0].commit))
    expect(lib.head()).toBe(commits[0].commit)
  })

  test.each([
    ["commit on the batch's commit", COMMITS, 'later commit'],
    ["commit that holds the batch's edits", EDITS, 'README'],
  ])("refuses to take a person's %s, until forced", async (_name, text, words) => {
    const { lib, rollBack } = await after(text)
    const mine = lib.commit({ mine: 'mine\n' })
    expect((await rollBack()).failed).toEqual(refusal('lib', words))
    expect(lib.head()).toBe(mine)
    expect((await rollBack(true)).restored[0]!.replaced_commits[0]).toBe(mine)
    expect(lib.read('README')).toBe('lib\n')
  })

  test.each(['README', 'new'])("refuses to take a person's edit of %s, however often it is tried", async (file) => {
    const { host, lib, rollBack } = await after(EDITS)
    lib.write({ [file]: 'mine\n' })
    expect((await rollBack()).failed).toEqual(refusal('lib', file))
    await host.restart()
    expect((await rollBack()).failed).toEqual(refusal('lib', file))
    expect(lib.read(file)).toBe('mine\n')
  })
})

test('commits that a person made while no host ran stay', async () => {
  const { web, lib, rollBack } = await interrupted((workspace) =>
    crash(workspace, COMMITS, () => {
      workspace.web.commit({ mine: 'mine\n' })
      workspace.lib.write({ mine: 'mine\n' })
      workspace.lib.git('add', '.')
      vi.stubEnv('GIT_COMMITTER_DATE', new Date(Date.now() + 3_600_000).toISOString())
      workspace.lib.git('commit', '--message', 'An hour after the crash')
    }),
  )
  expect((await rollBack()).failed).toEqual([...refusal('web', 'later commit'), ...refusal('lib', 'cannot be told')])
  expect([web.show('mine'), lib.show('mine')]).toEqual(['mine\n', 'mine\n'])
})

test('the command line says why a rollback failed, and can force the next try', async () => {
  const { root, lib, call } = await interrupted((workspace) => failRollback(workspace, EDITS))
  const batch = (...args: string[]) => swarmdeck(['batch', ...args], { cwd: root.dir })
  expect((await batch('list')).stdout).toMatch(/lib was not put back: .*index\.lock/)
  lib.write({ mine: 'mine\n' })
  expect(await batch('rollback', call)).toMatchObject({ code: 1, stderr: expect.stringContaining('--force') })
  expect(await batch('rollback', call, '--force')).toMatchObject({ code: 0, stdout: expect.stringContaining('stash') })
  expect(lib.git('status', '--porcelain')).toBe('')
})
