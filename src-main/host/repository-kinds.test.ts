import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { namedHooksOff, noteGitVersion } from '../base/git/named-hooks'
import { mergeSmallPacks } from '../base/git/repack'
import { locateWorkspace } from '../base/workspace/locate'
import { stateDirOf } from '../base/workspace/state-folder'
import { TestAgent } from '../testing/agent'
import { serveWorkspace, testHost } from '../testing/host'
import { clonesOf } from '../testing/machines'
import { preferReftable } from '../testing/reftable'
import { sandbox, TestRepo, writeFiles } from '../testing/sandbox'
import { landPast, startInWorktree } from '../testing/worktree'

/** A folder with a bare store, and the worktrees `trunk` and `other` beside it. */
function bareLayout(box: ReturnType<typeof sandbox>, folder: string, store = '.bare') {
  const top = new TestRepo(path.join(box.root, folder))
  box.repo('seed', { 'a.txt': 'old\n' }, 'trunk').git('clone', '--quiet', '--bare', '.', path.join(top.dir, store))
  if (store !== '.git') top.write({ '.git': `gitdir: ./${store}\n` })
  top.git('worktree', 'add', '--quiet', '-b', 'other', 'other')
  top.git('worktree', 'add', '--quiet', 'trunk')
  return { top, trunk: new TestRepo(path.join(top.dir, 'trunk')) }
}

async function landFromWorktree(root: string) {
  const ada = await (await serveWorkspace(root)).agent('ada')
  ;(await startInWorktree(ada, 'Round')).write({ 'a.txt': 'ada\n' })
  expect((await landPast(ada)).status).toBe('landed')
  expect((await ada.call('meta_git_status')).results).toMatchObject([{ success: true, dirty: false }])
}

test.each(['.bare', '.git'])('a bare store in %s is one workspace, at its main worktree', async (store) => {
  const { top, trunk } = bareLayout(sandbox(), 'shop', store)
  await landFromWorktree(locateWorkspace(top.dir))
  expect([trunk.read('a.txt'), fs.existsSync(path.join(top.dir, 'a.txt'))]).toEqual(['ada\n', false])
  trunk.git('switch', '--quiet', '--create', 'spike')
  const cwd = process.cwd()
  for (const folder of ['.', store, 'other', 'trunk']) {
    process.chdir(path.join(top.dir, folder))
    const root = locateWorkspace()
    process.chdir(cwd)
    expect(root, folder).toBe(trunk.dir)
  }
})

test('a bare store in a folder of repositories is one project, and with no worktree says so', async () => {
  const box = sandbox()
  const { top, trunk } = bareLayout(box, 'work/shop')
  const host = await serveWorkspace(path.dirname(top.dir))
  const ada = await host.agent('ada')
  expect((await ada.land({ 'shop/a.txt': 'ada\n' })).status).toBe('landed')
  expect(trunk.read('a.txt')).toBe('ada\n')
  for (const name of ['trunk', 'other']) top.git('worktree', 'remove', name)
  expect(() => host.core.workspace.resolve('shop')).toThrow('a bare repository with no worktree')
})

test('a partial clone takes lands, and its packs are merged with nothing fetched', async () => {
  const box = sandbox()
  const seed = box.repo('seed', { 'a.txt': 'left out\n' })
  seed.commit({ 'a.txt': 'old\n' })
  seed.git('config', 'uploadpack.allowFilter', 'true')
  seed.git('clone', '--quiet', '--filter=blob:none', `file://${seed.dir}`, '../shop')
  const repo = new TestRepo(path.join(box.root, 'shop'))
  const host = await serveWorkspace(repo.dir)
  const ada = await host.agent('ada')
  for (let round = 0; round < 5; round++) {
    expect((await ada.land({ 'a.txt': `${round}\n` })).status).toBe('landed')
    seed.commit({ 'b.txt': `${round}\n` })
    repo.git('fetch', '--quiet', '--no-auto-maintenance')
  }
  const packs = (ending: string) =>
    fs.readdirSync(path.join(repo.dir, '.git/objects/pack')).filter((name) => name.endsWith(ending)).length
  const objects = () => repo.git('cat-file', '--batch-check', '--batch-all-objects')
  const before = objects()
  expect(packs('.pack')).toBeGreaterThan(10)
  const repository = host.core.repositories.at(repo.dir)
  await repository.gits.release()
  await mergeSmallPacks(repository, new AbortController().signal)
  expect([packs('.pack'), packs('.promisor'), objects()]).toEqual([2, 1, before])
  repo.git('fsck', '--no-dangling')
  expect((await ada.land({ 'a.txt': 'last\n' })).status).toBe('landed')
})

test.each([
  ['renamed', (from: string, to: string) => fs.renameSync(from, to)],
  [
    'moved to another disk',
    (from: string, to: string) => (fs.cpSync(from, to, { recursive: true }), fs.rmSync(from, { recursive: true })),
  ],
])('work in flight lands after the folder was %s, and a new one in its place is a stranger', async (_, move) => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  tree.write({ 'src/a.txt': 'unlanded\n' })
  await host.stop()
  const moved = new TestRepo(path.join(host.box.root, 'My store'))
  fs.cpSync(host.root, `${host.root}-copy`, { recursive: true })
  expect(stateDirOf(`${host.root}-copy`)).not.toBe(host.info.state_dir)
  move(host.root, moved.dir)

  const next = await serveWorkspace(moved.dir)
  const again = new TestAgent('ada', ada.token)
  await again.connect(next.info.mcp_url)
  expect((await landPast(again)).status).toBe('landed')
  await again.client.close()
  expect(moved.read('src/a.txt')).toBe('unlanded\n')
  const stranger = await serveWorkspace(host.box.repo('shop', { 'b.txt': '' }).dir)
  expect(await stranger.operator.request('sessions.list', {})).toEqual([])
  expect(stateDirOf(moved.dir)).toBe(host.info.state_dir)
})

test('a folder that moves under a running host loses no edits, and keeps its state with no worktree too', async () => {
  const host = await testHost()
  const tree = await startInWorktree(await host.agent('ada'), 'Round')
  tree.write({ 'src/a.txt': 'unlanded\n' })
  const moved = new TestRepo(`${host.root}-moved`)
  fs.renameSync(host.root, moved.dir)
  await expect(serveWorkspace(moved.dir)).rejects.toThrow('still runs, although that folder has moved')
  await host.stop()
  await (await serveWorkspace(moved.dir)).stop()
  expect(tree.git('status', '--short')).toBe(' M src/a.txt')

  moved.git('worktree', 'remove', '--force', tree.dir)
  fs.renameSync(moved.dir, host.root)
  expect(stateDirOf(host.root)).toBe(host.info.state_dir)
})

test("hooks that git's config names do not run for the host", async () => {
  preferReftable()
  const box = sandbox()
  const repo = clonesOf(box, { 'a.txt': 'old\n', 'swarmdeck.yaml': 'remote: origin' }).clone('shop')
  const ran = path.join(box.root, 'ran')
  const events = 'reference-transaction post-index-change post-checkout pre-push post-merge post-commit pre-auto-gc'
  const hook = events.split(' ').map((event) => `\tevent = ${event}\n`)
  writeFiles(repo.dir, {
    '.git/config': `${repo.read('.git/config')}[hook "note"]\n\tcommand = touch ${ran} && true\n${hook.join('')}`,
  })
  await landFromWorktree(repo.dir)
  expect(fs.existsSync(ran)).toBe(false)
  repo.git('branch', 'by-hand')
  expect(fs.existsSync(ran)).toBe(Number(/ 2\.(\d+)/.exec(repo.git('version'))![1]) >= 54)
  noteGitVersion(2, 54)
  expect(namedHooksOff(repo.dir)).toEqual(['hook.note.enabled=false'])
})
