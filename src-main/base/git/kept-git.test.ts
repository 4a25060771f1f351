import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { eventually, sandbox } from '../../testing/sandbox'
import { writeCommit } from './fast-import'
import { switchCheckout } from './kept-switch'
import { prepareMove } from './ref-transaction'
import { Repositories } from './repository'

const PIN = 'refs/swarmdeck/pin'

function scene() {
  const repo = sandbox().repo('repo', { 'a.txt': 'a' })
  const repositories = new Repositories()
  onTestFinished(() => repositories.close())
  const repository = repositories.at(repo.dir)
  const head = repo.git('rev-parse', 'HEAD')
  const write = (message: string, ref?: string) => writeCommit(repository, { parent: head, changes: [], message, ref })
  return { repo, repository, head, write }
}

test('a ref that was deleted between two writes does not come back', async () => {
  const { repo, repository, write } = scene()
  expect(await write('pinned', PIN)).toBe(repo.git('rev-parse', PIN))
  repo.git('update-ref', '-d', PIN)
  await write('later')
  await repository.gits.release()
  expect(repo.git('for-each-ref', 'refs/swarmdeck')).toBe('')
})

test('a write goes through after git gc has cleared up around the git that waited', async () => {
  const { repo, write } = scene()
  await write('first')
  repo.git('gc', '--quiet', '--prune=now')
  expect(repo.git('log', '-1', '--format=%s', await write('second', PIN))).toBe('second')
})

test('writes that are asked for together share one git', async () => {
  const { repo, write } = scene()
  const trace = `${repo.dir}/.git/trace`
  vi.stubEnv('GIT_TRACE', trace)
  expect(new Set(await Promise.all(['a', 'b', 'c'].map((message) => write(message)))).size).toBe(3)
  expect(fs.readFileSync(trace, 'utf8').match(/built-in: git fast-import/g)).toHaveLength(1)
})

test("a ref that cannot be written is an error in git's words", async () => {
  const { repo, write } = scene()
  repo.write({ [`.git/${PIN}.lock`]: '' })
  await expect(write('pinned', PIN)).rejects.toThrow('File exists')
})

test('a branch that was moved by hand between two moves is not moved from where it was', async () => {
  const { repo, repository, head, write } = scene()
  const [first, second] = [await write('first'), await write('second')]
  const move = (from: string, to: string) =>
    prepareMove(repository, { dir: repo.dir, ref: 'refs/heads/main', from, to })
  await (await move(head, first)).commit()
  repo.git('reset', '--quiet', '--hard', head)
  repo.git('pack-refs', '--all')
  await expect(move(first, second)).rejects.toThrow(`is at ${head}`)
})

/** Three commits that each change `a.txt`, with the checkout at the first. Git runs `smudge` as it writes that file. */
function checkoutScene(smudge: string) {
  const { repo, repository, head } = scene()
  const [second, third] = ['b', 'c'].map((text) => {
    repo.write({ 'a.txt': text })
    repo.git('commit', '--quiet', '--all', '--message', text)
    return repo.git('rev-parse', 'HEAD')
  })
  repo.git('reset', '--quiet', '--hard', head)
  repo.write({ '.git/info/attributes': 'a.txt filter=test\n' })
  for (const [key, value] of Object.entries({ smudge, clean: 'cat', required: 'true' }))
    repo.git('config', `filter.test.${key}`, value)
  const move = (from: string, to: string) => switchCheckout(repository, repo.dir, from, to)
  const read = (file: string) => fs.readFileSync(`${repo.dir}/${file}`, 'utf8')
  return { repo, repository, head, second, third, move, read }
}

test('a checkout moves from commit to commit, and an edit in the way is named', async () => {
  const { repo, head, second, third, move, read } = checkoutScene('printf noise >&2; cat')
  expect(await move(head, second)).toBeUndefined()
  expect(read('a.txt')).toBe('b')
  repo.write({ 'a.txt': 'mine' })
  expect(await move(second, third)).toMatchObject({ path: 'a.txt' })
  expect(read('a.txt')).toBe('mine')
})

test("a move that fails halfway is an error in git's words", async () => {
  const { head, second, move } = checkoutScene('false')
  await expect(move(head, second)).rejects.toThrow(/git read-tree failed.*smudge filter/s)
})

test('a move whose git is killed is not tried again', async () => {
  // Git leads a process group of its own, and the second run of the filter ends that group.
  const smudge = 'echo run >>.git/runs; [ $(wc -l <.git/runs) -eq 2 ] && kill -TERM 0; cat'
  const { head, second, third, move, read } = checkoutScene(smudge)
  await move(head, second)
  await expect(move(second, third)).rejects.toThrow('failed')
  expect(read('.git/runs')).toBe('run\nrun\n')
})

test('a worktree that takes the place of another is moved with its own index', async () => {
  const { repo, repository, head } = scene()
  repo.write({ 'new.txt': 'new' })
  repo.git('add', 'new.txt')
  const next = repo.git('write-tree')
  const [dir, aside] = [path.join(repo.dir, `../it's "$odd" \\ é\nname`), path.join(repo.dir, '../aside')]
  repo.git('worktree', 'add', '--quiet', '--detach', dir, head)
  await switchCheckout(repository, dir, head, head)
  repo.git('worktree', 'move', dir, aside)
  repo.git('worktree', 'add', '--quiet', '--detach', dir, head)
  expect(await switchCheckout(repository, dir, head, next)).toBeUndefined()
  expect([dir, aside].map((one) => repo.git('-C', one, 'ls-files', 'new.txt'))).toEqual(['new.txt', ''])
})

test('a checkout that is a submodule moves, and runs no hook', async () => {
  const { repo, repository, head, second } = checkoutScene('cat')
  repo.git('tag', 'second', second)
  repo.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', repo.dir, 'inner')
  const hook = `${repo.dir}/.git/modules/inner/hooks/post-index-change`
  fs.mkdirSync(path.dirname(hook), { recursive: true })
  fs.writeFileSync(hook, '#!/bin/sh\necho ran >a.txt\n', { mode: 0o755 })
  expect(await switchCheckout(repository, `${repo.dir}/inner`, head, second)).toBeUndefined()
  expect(['a.txt', 'inner/a.txt'].map((file) => repo.read(file))).toEqual(['a', 'b'])
})

// Elsewhere each move has a git of its own, which waits for such a program.
test.runIf(process.platform === 'linux')(
  'a program that a filter leaves running holds up neither a move nor the shutdown',
  async () => {
    const loop = 'touch .git/runs; while test -e .git/runs; do printf 1; done'
    const { repo, repository, head, second, third, move, read } = checkoutScene(`(${loop}) >&2 </dev/null & cat`)
    await move(head, second)
    await eventually(() => fs.existsSync(`${repo.dir}/.git/runs`))
    await move(second, third)
    expect(read('a.txt')).toBe('c')
    await repository.gits.release()
  },
)
