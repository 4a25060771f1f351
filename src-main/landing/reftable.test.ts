import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { testHost } from '../testing/host'
import { preferReftable } from '../testing/reftable'
import { landPast, startInWorktree } from '../testing/worktree'

// With a git that has no reftable, the same must hold for refs in files.
async function scene() {
  const hasReftable = preferReftable()
  const host = await testHost()
  expect(fs.existsSync(path.join(host.repo.dir, '.git/reftable'))).toBe(hasReftable)
  const ada = await host.agent('ada')
  const outcome = async (changeset: string) => (await ada.call('changeset_status', { changeset, wait_s: 20 })).status
  return { host, repo: host.repo, ada, outcome, hasReftable }
}

test('every land succeeds while ten agents make and remove worktrees', { timeout: 120_000 }, async () => {
  const { host, repo } = await scene()
  const agents = await host.agents(...Array.from({ length: 10 }, (_, index) => `agent-${index}`))
  const work = agents.map(async (agent) => {
    for (const round of [1, 2, 3]) {
      const tree = await startInWorktree(agent, crypto.randomUUID())
      tree.write({ [`by/${agent.name}-${round}`]: 'x\n' })
      const answer = await landPast(agent, { done: true })
      expect(answer.status, answer.text).toBe('landed')
    }
  })
  await Promise.all(work)
  expect(repo.git('ls-files', 'by').split('\n')).toHaveLength(30)
})

test.each(['cherry-pick', 'revert'])('an unfinished %s neither lands its markers nor gets a land', async (verb) => {
  const { repo, ada, outcome } = await scene()
  const first = repo.commit({ 'src/a.txt': 'one\n' })
  repo.commit({ 'src/a.txt': 'two\n' })
  const tree = await startInWorktree(ada, 'Round')
  for (const checkout of [tree, repo]) {
    expect(() => checkout.git(verb, first)).toThrow()
    checkout.git('add', '--all')
  }
  expect((await ada.try('commit_and_land')).error.message).toContain(`in the middle of a ${verb}`)
  tree.git(verb, '--abort')
  tree.write({ 'src/b.txt': 'ada\n' })
  const { changeset, waiting_for } = await landPast(ada)
  expect(waiting_for).toBe('checkout')
  repo.git(verb, '--abort')
  expect(await outcome(changeset)).toBe('landed')
})

test('two branches of one repository land in one batch', async () => {
  const { host, repo, ada, outcome } = await scene()
  const bo = await host.agent('bo')
  repo.git('branch', 'release')
  await host.operator.request('pause.set', { paused: true })
  const sent = [
    await bo.land({ 'docs/c.txt': 'bo\n' }, { target_ref: 'release' }),
    await ada.land({ 'src/a.txt': 'ada\n' }),
  ]
  await host.operator.request('pause.set', { paused: false })
  for (const { changeset } of sent) expect(await outcome(changeset)).toBe('landed')
  expect([repo.read('src/a.txt'), repo.show('docs/c.txt', 'release')]).toEqual(['ada\n', 'bo\n'])
})

test("a land waits for another git's lock on the branch", async () => {
  const { repo, ada, outcome, hasReftable } = await scene()
  const lock = hasReftable ? '.git/reftable/tables.list.lock' : '.git/refs/heads/main.lock'
  repo.write({ [lock]: '' })
  const { changeset, waiting_for } = await ada.land({ 'src/a.txt': 'ada\n' })
  expect(waiting_for).toBe('checkout')
  fs.rmSync(path.join(repo.dir, lock))
  expect(await outcome(changeset)).toBe('landed')
})

test('the commits of a worktree that was deleted by hand are saved', async () => {
  const { repo, ada } = await scene()
  const tree = await startInWorktree(ada, 'Round')
  tree.commit({ 'src/a.txt': 'committed\n' })
  fs.rmSync(tree.dir, { recursive: true })
  expect(repo.show('src/a.txt', (await ada.call('task_end')).saved_ref)).toBe('committed\n')
})
