import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { sandbox } from '../../testing/sandbox'
import { changesBetween, changesBetweenTrees } from './diff-tree'
import { mergeInRound } from './merge-rounds'
import { mergeVersions } from './merge-tree'
import { objectId, Repositories } from './repository'

function scene() {
  const box = sandbox()
  const trace = path.join(box.root, 'trace')
  const repositories = new Repositories()
  onTestFinished(() => repositories.close())
  const repository = repositories.at(box.repo('repo').dir)
  vi.stubEnv('GIT_TRACE', trace)
  const blobs = new Map<string, Buffer>()
  const version = (files: Record<string, string>) => ({
    commit: null,
    changes: Object.entries(files).map(([file, text]) => {
      const blob = objectId('sha1', 'blob', Buffer.from(text))
      blobs.set(blob, Buffer.from(text))
      return { path: file, mode: '100644', blob }
    }),
  })
  const merges = () => fs.readFileSync(trace, 'utf8').match(/built-in: git merge-tree/g)?.length
  return { repository, blobs, version, merges }
}

const byPath = (changes: { path: string }[]) => changes.toSorted((a, b) => a.path.localeCompare(b.path))

test('a round gives what each merge would alone, and trees are compared as git compares them', async () => {
  const { repository, blobs, version } = scene()
  const text = fc.constantFrom('1\n2\n3\n4\n5\n', 'one\n2\n3\n4\n5\n', '1\n2\n3\n4\nfive\n', 'uno\n2\n3\n4\n5\n')
  const side = fc
    .tuple(text, fc.constantFrom('n', 'n/one', 'n/deep/two', 'other'), text)
    .map(([first, file, second]) => version({ 'src/a': first, [file]: second }))
  const kinds = new Set<boolean>()
  const versions = fc.array(fc.record({ base: side, ours: side, theirs: side }), { minLength: 8, maxLength: 8 })
  const property = fc.asyncProperty(versions, async (all) => {
    const together = await Promise.all(all.map((one) => mergeInRound(repository, one, blobs)))
    for (const [index, { tree, conflicts, labels }] of together.entries()) {
      const alone = await mergeVersions(repository, all[index]!, blobs)
      kinds.add(conflicts.length === 0)
      expect(conflicts).toEqual(alone.conflicts)
      if (conflicts.length === 0) expect(tree).toBe(alone.tree)
      const ours = await repository.objects.treeOf(labels.ours)
      expect(byPath(await changesBetweenTrees(repository, ours, tree))).toEqual(
        byPath(await changesBetween(repository, ours, tree)),
      )
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 4 })
  expect(kinds.size).toBe(2)
})

test('clean merges share one process, and one that git refuses fails alone', async () => {
  const { repository, blobs, version, merges } = scene()
  const clean = (n: number) => ({ base: version({}), ours: version({ a: 'a' }), theirs: version({ b: `${n}` }) })
  await Promise.all([1, 2, 3, 4].map((n) => mergeInRound(repository, clean(n), blobs)))
  expect(merges()).toBe(1)

  const missing = { commit: null, changes: [{ path: 'c', mode: '100644', blob: '1'.repeat(40) }] }
  const round = [clean(5), { ...clean(6), theirs: missing }].map((one) => mergeInRound(repository, one, blobs))
  expect((await Promise.allSettled(round)).map(({ status }) => status)).toEqual(['fulfilled', 'rejected'])
})
