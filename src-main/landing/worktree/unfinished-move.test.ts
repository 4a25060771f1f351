import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { rows } from '../../testing/sandbox'
import { landPast, startInWorktree } from '../../testing/worktree'

/** A worktree with an edit of its own, whose target has since changed that file and others. */
async function behindItsTarget() {
  const host = await testHost({ files: { '.gitattributes': 'z.txt filter=fault\n', 'z.txt': 'old\n' } })
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Round totals')
  tree.write({ 'src/a.txt': rows({ 1: 'ada' }) })
  host.repo.commit({ 'src/a.txt': rows({ 20: 'hand' }), 'src/b.txt': 'second\n', 'new/n.txt': 'n\n', 'z.txt': 'z\n' })
  return { host, ada, tree }
}

test('a sync whose HEAD cannot follow its files is put back', async () => {
  const { ada, tree } = await behindItsTarget()
  fs.writeFileSync(path.join(tree.git('rev-parse', '--absolute-git-dir'), 'HEAD.lock'), '')
  expect((await ada.try('task_sync')).error.message).toMatch(/HEAD\.lock/)
  expect([tree.git('diff', '--name-only', 'HEAD'), tree.read('src/a.txt')]).toEqual(['src/a.txt', rows({ 1: 'ada' })])
})

test("what an unfinished sync left is not the agent's work after a restart, and later edits are", async () => {
  const { host, ada, tree } = await behindItsTarget()
  const filter = { clean: 'cat', smudge: 'false', required: 'true' }
  for (const [key, value] of Object.entries(filter)) host.repo.git('config', `filter.fault.${key}`, value)
  expect((await ada.try('task_sync')).isError).toBe(true)
  await host.stop()
  expect(tree.git('status', '--porcelain')).toContain(' D z.txt')
  host.repo.git('config', 'filter.fault.smudge', 'cat')
  host.repo.commit({ 'src/b.txt': 'third\n', 'new/n.txt': 'later\n' })
  tree.write({ 'docs/c.txt': 'meanwhile\n' })
  await host.start()

  expect((await landPast(ada)).status).toBe('landed')
  expect(host.repo.git('diff', '--name-status', 'main~1', 'main')).toBe('M\tdocs/c.txt\nM\tsrc/a.txt')
  expect(host.repo.show('src/a.txt')).toBe(rows({ 1: 'ada', 20: 'hand' }))
})

test.each(['src/a.txt', 'docs/c.txt'])(
  "a commit of %s after a sync that was put back undoes nothing of the target's",
  async (file) => {
    const host = await testHost()
    const ada = await host.agent('ada')
    const tree = await startInWorktree(ada, 'Round totals')
    tree.write({ [file]: rows({ 1: 'ada' }) })
    host.repo.commit({ 'src/a.txt': rows({ 20: 'hand' }), 'src/b.txt': 'second\n', 'new/n.txt': 'n\n' })
    const before = host.repo.head()
    const lock = path.join(tree.git('rev-parse', '--absolute-git-dir'), 'HEAD.lock')
    fs.writeFileSync(lock, '')
    expect((await ada.try('task_sync')).isError).toBe(true)
    fs.rmSync(lock)
    tree.git('add', file)
    tree.git('commit', '--quiet', '--message', 'Round')

    expect((await landPast(ada)).status).toBe('landed')
    expect(host.repo.git('diff', '--numstat', before, 'main')).toBe(`1\t1\t${file}`)
    expect(tree.git('log', '--format=%s', `${before}..main`)).toBe('Round')
  },
)
