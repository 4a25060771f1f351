import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sandbox } from '../../testing/sandbox'
import { branchCommits, parseBranchCommits } from './log'
import { changesBetween } from './diff-tree'
import { parseTree } from './entries'
import { writeCommit } from './fast-import'
import { grepCommit } from './grep'
import { mergeVersions, parseMerge } from './merge-tree'
import { objectId, Repository } from './repository'

const labels = { base: 'c0', ours: 'a1', theirs: 'b2' }
const piece = fc.constantFrom('a', ' ', '\n', '\t', '"', '\\', ':', '-', '*', 'é', '漢', '\r', 'CONFLICT (', '1')
const name = fc.string({ unit: piece, minLength: 1, maxLength: 5 })

test('any file names come back from a tree, a diff, a log, a search and a merge as they were written', async () => {
  const repo = sandbox().repo('repo')
  const repository = new Repository(repo.dir)
  const pattern = { text: 'base', literal: true, ignoreCase: false }
  const { signal } = new AbortController()
  const version = (paths: string[], text: string) => {
    const blob = objectId('sha1', 'blob', Buffer.from(text))
    repo.write({ text })
    repo.git('hash-object', '-w', 'text')
    return { commit: null, changes: paths.map((path) => ({ path, mode: '100644', blob })) }
  }
  const property = fc.asyncProperty(
    fc.uniqueArray(name, { minLength: 25, maxLength: 25 }),
    name,
    async (paths, words) => {
      const [base, ours, theirs] = ['base\n', 'ours\n', 'theirs\n'].map((text) => version(paths, text))
      const commit = await writeCommit(repository, { parent: null, changes: base.changes, message: words })
      const { objects } = repository
      for (const found of [
        [...(await objects.tree(await objects.treeOf(commit))).keys()],
        (await changesBetween(repository, null, commit)).map(({ path }) => path),
        (await branchCommits(repo.dir, null, commit)).flatMap((one) => one.paths),
        (await grepCommit(repo.dir, commit, '', pattern, signal)).matches.map(({ path }) => path),
        (await mergeVersions(repository, { base, ours, theirs })).conflicts.map(({ path }) => path),
      ])
        expect(found.toSorted()).toEqual(paths.toSorted())
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 5 }).finally(() => repository.objects.release())
})

test('output that is cut or garbled gives no entry that it does not hold', () => {
  const unit = fc.constantFrom('\0', '\n', ' ', ':', '1', '-1', '99', 'x', 'NaN', 'CONFLICT (contents)')
  const property = fc.property(fc.string({ unit, maxLength: 40 }), (output) => {
    const paths = [
      ...parseMerge(output, labels).conflicts.map(({ path }) => path),
      ...parseBranchCommits(output).flatMap((commit) => commit.paths),
      ...parseTree(Buffer.from(output), 2).keys(),
    ]
    expect(paths.filter((path) => !output.includes(path))).toEqual([])
  })
  fc.assert(property, { seed: 1, numRuns: 2000 })
})
