import fc from 'fast-check'
import { expect, test } from 'vitest'
import { changedFileSchema } from '@shared/repos'
import { sandbox } from '../testing/sandbox'
import { parseStatus, readStatus } from './status'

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
  fc.constantFrom('# branch.head x', '# branch.ab ', '1 ', '2 ', 'u ', '? ', ' ', '\n'),
  fc.string({ unit: 'grapheme' }),
)
const name = fc.array(piece, { minLength: 1 }).map((pieces) => pieces.join('').replaceAll('\0', ''))

test('no file name is taken for anything else', () => {
  const property = fc.property(name, name, (to, from) => {
    const status = parseStatus(`# branch.head main\0${`2 R. N... 1 1 1 a a R100 ${to}\0${from}\0`}? ${from}\0`)
    expect(status).toMatchObject({ branch: 'main', files: [{ path: to, from }, { path: from }] })
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('any output gives a well-formed status', () => {
  const property = fc.property(fc.array(name), (records) => {
    const { files, ahead, behind } = parseStatus(records.join('\0'))
    expect(ahead + behind).toBeGreaterThanOrEqual(0)
    changedFileSchema.array().parse(files)
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})
