import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { Repository } from '../../base/git/repository'
import { sandbox } from '../../testing/sandbox'
import { Chain } from './chain'
import { CommitLog } from './commit-log'

const PATHS = ['', 'a', 'src', 'src/b', 'src/deep/c', 'odd [x] é']

function open(dir: string) {
  const repository = new Repository(dir)
  onTestFinished(() => repository.objects.release())
  const log = new CommitLog(console)
  return async (head: string, path: string, skip = 0, count = 50, author?: string) =>
    (await log.list(repository, head, { path, skip, count, author })).map((one) => one.commit)
}

test('lists what git log lists, through merges, forks and rewritten history', async () => {
  const repo = sandbox().repo('r', { a: '0', 'src/b': '0' })
  const list = open(repo.dir)
  const agree = async (head = repo.head()) => {
    for (const path of PATHS) {
      const expected = repo.git('--literal-pathspecs', 'rev-list', head, '--', ...(path ? [path] : []))
      const ids = expected.split('\n').filter(Boolean)
      expect(await list(head, path), path).toEqual(ids)
      expect(await list(head, path, 1, 2), path).toEqual(ids.slice(1, 3))
    }
  }
  const fork = repo.commit({ 'src/deep/c': '1' })
  await agree()
  repo.commit({ a: '2', 'odd [x] é': '2' })
  repo.git('checkout', '-q', '-b', 'side', fork)
  const side = repo.commit({ 'src/b': '3' })
  repo.git('checkout', '-q', 'main')
  repo.git('merge', '-q', '--no-edit', 'side')
  repo.commit({ 'src/b': '4' })
  repo.commit({})
  await agree()
  await agree(side)
  repo.git('reset', '-q', '--hard', fork)
  repo.commit({ a: '5' })
  await agree()
})

test('an author is matched by the whole name', async () => {
  const repo = sandbox().repo('r', { a: '0' })
  const [bo] = ['b.o', 'jumb.o', 'bxo'].map((name) => {
    repo.git('commit', '-q', '--allow-empty', '-m', 'Work', `--author=${name} <x@example.invalid>`)
    return repo.head()
  })
  expect(await open(repo.dir)(repo.head(), '', 0, 10, 'b.o')).toEqual([bo])
})

test('a chain answers like a plain list, however it was extended, deepened and shortened', () => {
  const paths = fc.subarray(['a', 'src/b', 'src/deep/c'])
  const property = fc.property(
    fc.array(paths, { minLength: 2, maxLength: 40 }),
    fc.nat(),
    fc.boolean(),
    (all, at, cut) => {
      const links = all.map((changed, n) => ({ commit: `c${n}`, parent: `c${n + 1}`, paths: changed }))
      const split = 1 + (at % (links.length - 1))
      const chain = new Chain(`c${split}`)
      chain.extend(links.slice(0, split))
      chain.deepen(links.slice(split))
      if (cut) chain.shorten()
      const held = links.filter((link) => chain.has(link.commit))
      expect(chain.below).toBe(`c${held.length}`)
      for (const path of PATHS) {
        const from = at % held.length
        const expected = held.slice(from).filter((link) => !path || link.paths.some((one) => one.startsWith(path)))
        expect(chain.changing(`c${from}`, path, 5).map((one) => one.commit)).toEqual(
          expected.slice(0, 5).map((one) => one.commit),
        )
      }
    },
  )
  fc.assert(property, { seed: 7 })
})
