import fc from 'fast-check'
import { expect, test } from 'vitest'
import { changedFileSchema } from '@shared/repos'
import { sandbox } from '../../testing/sandbox'
import { parseStatuses, readStatus, readStatuses } from './status'

test('every kind of change is read from real git', async () => {
  const repo = sandbox().repo('repo', undefined, 'trunk')
  expect(await readStatus(repo.dir)).toMatchObject({ branch: 'trunk', commit: null, files: [] })
  const base = repo.commit({ both: '0', gone: 'gone', 'old name': 'moved', twice: '0' })
  const theirs = repo.commit({ both: '1' })
  repo.git('switch', '--detach', base)
  repo.commit({ both: '2' })
  expect(() => repo.git('merge', theirs)).toThrow()
  repo.git('mv', 'old name', 'new\nname')
  repo.git('rm', 'gone')
  repo.write({ twice: '1' })
  repo.git('add', 'twice')
  repo.write({ twice: '2', 'dir/# new': '' })
  expect(await readStatus(repo.dir)).toMatchObject({
    branch: null,
    files: [
      { path: 'gone', status: 'deleted', staged: 'yes' },
      { path: 'new\nname', status: 'renamed', from: 'old name' },
      { path: 'twice', status: 'modified', staged: 'partly' },
      { path: 'both', status: 'conflicted' },
      { path: 'dir/# new', status: 'untracked' },
    ],
  })
})

const piece = fc.oneof(
  fc.constantFrom('# branch.oid x', '# branch.head x', '# branch.ab ', '1 ', '2 ', 'u ', '? ', ' ', '\n'),
  fc.string({ unit: 'grapheme' }),
)
const name = fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join('').replaceAll('\0', ''))

test('no file name is taken for anything else', () => {
  const property = fc.property(name, name, (to, from) => {
    const output = `# branch.oid a\0# branch.head main\0${`2 R. N... 1 1 1 a a R100 ${to}\0${from}\0`}? ${from}\0`
    const status = { branch: 'main', files: [{ path: to, from }, { path: from }] }
    expect(parseStatuses(output + output)).toMatchObject([status, status])
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('any output gives well-formed statuses', () => {
  const property = fc.property(fc.array(name), (records) => {
    for (const { files, ahead, behind } of parseStatuses(['# branch.oid a', ...records].join('\0'))) {
      expect(ahead + behind).toBeGreaterThanOrEqual(0)
      changedFileSchema.array().parse(files)
    }
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('several folders read at once give what each gives alone', async () => {
  const box = sandbox()
  const repos = [box.repo("it's a=b", { a: '' }), box.repo('é "q"', undefined, 'trunk'), box.repo('-c', { c: '' })]
  repos[1]!.write({ new: '' })
  const dirs = repos.map((repo) => repo.dir)
  const alone = await Promise.all(dirs.map((dir) => readStatus(dir)))
  expect(await readStatuses(dirs, new AbortController().signal)).toEqual(alone)
})
