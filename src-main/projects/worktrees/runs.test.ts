import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { namesIn } from '../../base/git/files'
import { testHost } from '../../testing/host'
import { eventually, writeFiles } from '../../testing/sandbox'
import { startInWorktree } from '../../testing/worktree'

const SERVER = `http.createServer((_, reply) => reply.end(process.cwd())).listen(process.env.SWARMDECK_PORT, '127.0.0.1', () => console.log('Listening'))`

const hostWith = (worktree: object) =>
  testHost({ files: { '.gitignore': '*.local\n', 'swarmdeck.yaml': JSON.stringify({ worktree }) } })

const answerAt = (port: number) =>
  fetch(`http://127.0.0.1:${port}`).then(
    (reply) => reply.text(),
    () => undefined,
  )

test('each worktree runs on its own port, once, until it is stopped or goes', async () => {
  const host = await hostWith({ run: [process.execPath, '-e', SERVER] })
  const [ada, bo] = await host.agents('ada', 'bo')
  const [one, two] = [await startInWorktree(ada, 'Round'), await startInWorktree(bo, 'Rename')]
  const start = ({ session }) => host.operator.request('worktrees.run', { session })
  const [first, again] = await Promise.all([start(one), start(one), start(two)])
  expect([first.running, first.port, again.call]).toEqual([true, one.started.port, first.call])
  for (const { dir, started } of [one, two]) await expect.poll(() => answerAt(started.port)).toBe(dir)
  await expect.poll(() => host.core.calls.details(first.call!).lines[0]?.output).toBe('Listening\n')

  expect((await host.operator.request('worktrees.stop', { session: one.session })).running).toBe(false)
  await bo.call('task_end')
  expect([await answerAt(one.started.port), await answerAt(two.started.port)]).toEqual([undefined, undefined])
  await expect(start(two)).rejects.toMatchObject({ code: 'no_worktree' })
  expect((await start(one)).call).not.toBe(first.call)
})

test('with no run command, the error says where to put one', async () => {
  const host = await testHost()
  const { session } = await startInWorktree(await host.agent('ada'), 'Round')
  await expect(host.operator.request('worktrees.run', { session })).rejects.toMatchObject({ code: 'no_run_command' })
})

test('task_end does not wait for the teardown, and the next host finishes the removal', async () => {
  const waits = 'until test -e "$SWARMDECK_ROOT/go.local"; do sleep 0.02; done'
  const host = await hostWith({
    teardown: ['sh', '-c', `rm draft.txt; ${waits}; echo $SWARMDECK_PORT > "$SWARMDECK_ROOT/down.local"; false`],
  })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  tree.write({ 'draft.txt': 'draft\n' })
  const { saved_ref, worktree_kept } = await ada.call('task_end')
  await eventually(() => !fs.existsSync(path.join(tree.dir, 'draft.txt')))
  await host.stop()
  expect([worktree_kept, fs.existsSync(tree.dir)]).toEqual([undefined, true])
  const trash = path.join(host.core.stateDir, 'trash')
  writeFiles(trash, { 'half/deleted/file': '' })
  host.repo.write({ 'go.local': '' })
  await host.start()
  await eventually(() => !fs.existsSync(tree.dir) && namesIn(trash).length === 0)
  expect(host.repo.read('down.local')).toBe(`${tree.started.port}\n`)
  expect(host.repo.git('show', `${saved_ref}:draft.txt`)).toBe('draft')
})

test('meta_exec is told the ports, also in a worktree that was stored without any', async () => {
  const host = await testHost()
  const ada = await host.agent('ada', ['swarm', 'repos'])
  const { started } = await startInWorktree(ada, 'Round')
  const told = async () => (await ada.call('meta_exec', { command: ['printenv', 'SWARMDECK_PORT'] })).results[0].stdout
  expect(await told()).toBe(`${started.port}\n`)
  host.core.store.run("UPDATE worktrees SET data = json_remove(data, '$.port')")
  await host.restart()
  expect((await startInWorktree(ada, 'Round')).started.port).toBe(started.port)
  expect(await told()).toBe(`${started.port}\n`)
})
