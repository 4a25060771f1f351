import fs from 'node:fs'
import { expect, test } from 'vitest'
import { testHost } from '../testing/host'
import { rows, TestRepo } from '../testing/sandbox'
import { landPast, startInWorktree } from '../testing/worktree'

// Only Linux takes a file name that is not UTF-8.
const onLinux = test.runIf(process.platform === 'linux')
const latin1 = (repo: TestRepo, name: string) =>
  Buffer.concat([Buffer.from(`${repo.dir}/`), Buffer.from(name, 'latin1')])
const read = (repo: TestRepo, name: string) => fs.readFileSync(latin1(repo, name), 'utf8')

onLinux('names that are not UTF-8 are synced, merged, landed, saved and restored, each as itself', async () => {
  const host = await testHost()
  const { repo } = host
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Translate')
  for (const name of ['café', 'cafè']) fs.writeFileSync(latin1(repo, name), rows())
  repo.commit({})
  tree.write({ 'src/a.txt': 'ada\n' })
  await ada.call('task_sync')

  fs.writeFileSync(latin1(tree, 'café'), rows({ 1: 'ada' }))
  fs.unlinkSync(latin1(tree, 'cafè'))
  tree.commit({})
  fs.writeFileSync(latin1(repo, 'café'), rows({ 20: 'hand' }))
  repo.commit({})
  expect((await landPast(ada)).status).toBe('landed')
  expect([read(repo, 'café'), fs.existsSync(latin1(repo, 'cafè'))]).toEqual([rows({ 1: 'ada', 20: 'hand' }), false])
  expect([repo.git('status', '--porcelain'), tree.git('status', '--porcelain')]).toEqual(['', ''])

  fs.writeFileSync(latin1(tree, 'naïve'), 'precious\n')
  await ada.call('task_end')
  const { worktree } = await host.operator.request('sessions.restore', { session: tree.session })
  expect(read(new TestRepo(worktree!), 'naïve')).toBe('precious\n')
})

onLinux('a land waits for an ignored file of such a name in the checkout, and overwrites nothing', async () => {
  const host = await testHost({ files: { '.gitignore': '*.local\n' } })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Translate')
  fs.writeFileSync(latin1(host.repo, 'é.local'), 'precious\n')
  fs.writeFileSync(latin1(tree, 'é.local'), 'ada\n')
  tree.git('add', '--force', '.')
  expect(await landPast(ada)).toMatchObject({ status: 'waiting', waiting_for: 'checkout' })
  expect(read(host.repo, 'é.local')).toBe('precious\n')
})
