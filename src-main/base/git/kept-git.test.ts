import { expect, onTestFinished, test } from 'vitest'
import { sandbox } from '../../testing/sandbox'
import { writeCommit } from './fast-import'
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
