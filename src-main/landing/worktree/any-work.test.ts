import fs from 'node:fs'
import path from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testHost } from '../../testing/host'
import { landPast, startInWorktree } from '../../testing/worktree'

// `n` is now a file and now a folder.
const file = fc.constantFrom('n', 'n/one', '-dash', ':colon "é" *.txt', 'deep/er/漢')
const action = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constant('write' as const), file }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('delete' as const), file }) },
  { weight: 5, arbitrary: fc.record({ kind: fc.constantFrom('commit', 'commit', 'other', 'sync', 'land', 'merge') }) },
)

test('whatever an agent does in its worktree, the target ends with exactly its files and those of others', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  const tree = await startInWorktree(ada, 'Churn')
  const expected = new Map(['src/a.txt', 'src/b.txt', 'docs/c.txt'].map((name) => [name, host.repo.read(name)]))
  const remove = (name: string) => {
    for (const known of expected.keys()) {
      if (known !== name && !known.startsWith(`${name}/`) && !name.startsWith(`${known}/`)) continue
      expected.delete(known)
      fs.rmSync(path.join(tree.dir, known.length < name.length ? known : name), { recursive: true, force: true })
    }
  }
  const land = async () => {
    const answer = await landPast(ada, { message: `Land ${crypto.randomUUID()}` })
    expect(answer.status ?? answer.error.code, answer.text).toMatch(/^(landed|nothing_to_land)$/)
    const names = host.repo.git('ls-files', '-z').split('\0').filter(Boolean)
    expect(new Map(names.map((name) => [name, host.repo.read(name)]))).toEqual(expected)
  }

  for (const [index, step] of fc.sample(action, { seed: 7, numRuns: 60 }).entries()) {
    const content = `${index}\n`
    if ('file' in step) remove(step.file)
    if (step.kind === 'write' && 'file' in step) {
      if (fs.statSync(path.join(tree.dir, step.file), { throwIfNoEntry: false }))
        fs.rmSync(path.join(tree.dir, step.file), { recursive: true })
      tree.write({ [step.file]: content })
      expected.set(step.file, content)
    } else if (step.kind === 'commit') tree.commit({}, `Commit ${index}`)
    else if (step.kind === 'other') {
      host.repo.commit({ 'docs/c.txt': content })
      expected.set('docs/c.txt', content)
    } else if (step.kind === 'sync') expect((await ada.call('task_sync')).conflicts).toEqual([])
    else if (step.kind === 'merge') tree.git('merge', '--quiet', '--no-edit', 'main')
    else if (step.kind === 'land') await land()
  }
  await land()
})
