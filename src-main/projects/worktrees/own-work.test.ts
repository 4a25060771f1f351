import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { TestRepo } from '../../testing/repo'
import { eventually, rows } from '../../testing/sandbox'
import { startInWorktree } from '../../testing/worktree'

test('borrowed links and a nested worktree neither land, nor show as edits, nor keep the worktree', async () => {
  const host = await testHost({ files: { '.gitignore': 'node_modules/\n' } })
  host.repo.write({ 'node_modules/pad/index.js': 'installed\n' })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  fs.symlinkSync(path.join(host.repo.dir, 'node_modules'), path.join(tree.dir, 'node_modules'))
  fs.symlinkSync(path.relative(tree.dir, path.join(host.repo.dir, 'docs')), path.join(tree.dir, 'manual'))
  fs.symlinkSync('src/a.txt', path.join(tree.dir, 'own-link'))
  tree.git('worktree', 'add', '--quiet', '--detach', '.claude/worktrees/helper')
  tree.commit({ 'src/a.txt': 'ada\n' }, 'Everything')
  await ada.call('overlaps')
  const { changed } = await host.operator.request('sessions.get', { session: tree.session })
  expect(changed).toEqual(['own-link', 'src/a.txt'])
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['own-link', 'src/a.txt'])
  expect(host.repo.git('log', '--', 'node_modules', 'manual', '.claude')).toBe('')
  const { saved_ref, worktree_kept } = await ada.call('task_end')
  expect([saved_ref, worktree_kept, fs.existsSync(tree.dir)]).toEqual([undefined, undefined, false])
  expect(host.repo.git('worktree', 'list').split('\n')).toHaveLength(1)
  await eventually(() => fs.readdirSync(path.join(host.core.stateDir, 'trash')).length === 0)
  expect(host.repo.read('node_modules/pad/index.js')).toBe('installed\n')
})

test.each(['an edit', 'a commit'])('a nested worktree with %s of its own keeps the folder', async (work) => {
  const ada = await (await testHost()).agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  tree.git('worktree', 'add', '--quiet', '--detach', 'helper')
  const nested = new TestRepo(path.join(tree.dir, 'helper'))
  nested[work === 'an edit' ? 'write' : 'commit']({ 'src/b.txt': 'nested\n' })
  expect((await ada.call('task_end')).worktree_kept).toBe(tree.dir)
  expect(nested.read('src/b.txt')).toBe('nested\n')
})

test('conflict markers from a stash or anything else do not land, and those that are text do', async () => {
  const conflict = '<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> other\n'
  const host = await testHost({ files: { 'example.txt': conflict } })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  tree.write({ 'src/a.txt': rows({ 3: 'put aside' }) })
  tree.git('stash', '--quiet')
  tree.commit({ 'src/a.txt': rows({ 3: 'committed' }) })
  expect(() => tree.git('stash', 'pop')).toThrow(/./)
  expect((await ada.try('commit_and_land')).error.code).toBe('worktree_busy')
  tree.git('add', '--all')
  tree.write({
    'data.txt': conflict.replaceAll('\n', '\r\n'),
    'guide.md': conflict,
    'example.txt': `More\n${conflict}`,
  })
  expect((await ada.try('commit_and_land')).error).toMatchObject({
    code: 'conflict_markers',
    message: 'Conflict markers are left in "data.txt", "src/a.txt".',
  })
  tree.write({ 'src/a.txt': 'mended\n', '.gitattributes': 'data.txt conflict-marker-size=32\n' })
  expect((await ada.call('commit_and_land')).status).toBe('landed')
})

test("an agent's new file outside a sparse checkout lands", async () => {
  const host = await testHost()
  host.repo.git('sparse-checkout', 'set', 'src')
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  expect(fs.existsSync(path.join(tree.dir, 'docs'))).toBe(false)
  tree.write({ 'src/a.txt': 'ada\n', 'tests/a.txt': 'new\n' })
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['src/a.txt', 'tests/a.txt'])
  expect(host.repo.git('show', 'main:docs/c.txt')).toBe(rows().trim())
})

const lacksGitCrypt = spawnSync('git-crypt', ['--version']).error

test.skipIf(lacksGitCrypt)(
  'a git-crypt repository has plain files in worktrees and gates, and lands them encrypted',
  async () => {
    const checks = [{ name: 'plain', gate: true, command: ['grep', 'other words', 'prod.vault'] }]
    const host = await testHost({ files: { 'swarmdeck.yaml': JSON.stringify({ checks }) } })
    host.repo.git('crypt', 'init')
    host.repo.commit({ '.gitattributes': '*.vault filter=git-crypt diff=git-crypt\n', 'prod.vault': 'plain words\n' })
    const ada = await host.agent('ada')
    const tree = await startInWorktree(ada, 'Round')
    expect(tree.read('prod.vault')).toBe('plain words\n')
    tree.write({ 'prod.vault': 'other words\n' })
    expect((await ada.call('commit_and_land')).status).toBe('landed')
    expect(host.repo.git('cat-file', 'blob', 'main:prod.vault')).toContain('GITCRYPT')
    expect(host.repo.read('prod.vault')).toBe('other words\n')
  },
)

test('a folder in which the agent ran git init is not left out in silence, and a clone is', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round')
  tree.git('clone', '--quiet', host.repo.dir, 'reference')
  tree.git('init', '--quiet', 'app')
  tree.write({ 'app/main.js': 'generated\n' })
  expect((await ada.try('commit_and_land')).text).toMatch(/app.* do NOT land/)
  host.repo.commit({ 'src/b.txt': 'moved on\n' })
  expect((await ada.call('task_sync')).conflicts).toEqual([])
  new TestRepo(path.join(tree.dir, 'app')).commit({ 'main.js': 'committed\n' })
  tree.write({ 'src/a.txt': 'ada\n' })
  const { files_changed, text } = await ada.call('commit_and_land')
  expect([files_changed, text]).toEqual([['src/a.txt'], expect.stringMatching(/app.* do NOT land/)])
  expect(text).not.toContain('reference')
  fs.rmSync(path.join(tree.dir, 'app/.git'), { recursive: true })
  expect((await ada.call('commit_and_land')).files_changed).toEqual(['app/main.js'])
})
