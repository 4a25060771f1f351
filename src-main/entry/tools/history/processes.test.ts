import { expect, test } from 'vitest'
import { traceGit } from '../../../testing/git-trace'
import { serveWorkspace } from '../../../testing/host'
import { rows, sandbox } from '../../../testing/sandbox'

test('packs, reads and logs start no process while lands move the branch', async () => {
  const box = sandbox()
  const repo = box.repo('shop', { 'src/a.txt': rows(), 'src/OWNERS': 'rhea\n', 'swarmdeck.yaml': 'knowledge: "."\n' })
  const started = traceGit(box)
  const [ada, bo] = await (await serveWorkspace(repo.dir)).agents('ada', 'bo')
  await ada.call('log')
  expect(started()).toContain('log')

  for (let round = 0; round < 3; round++) {
    const file = `src/new-${round}.txt`
    await bo.start(`Add file ${round}`, { model: 'script-1' })
    const { changeset, commits } = await bo.land({ [file]: 'new\n', 'src/a.txt': `${round}\n` })
    const last = { commit: commits[0].commit, agent: 'bo', changeset, untrusted: { model: 'script-1' } }
    const before = started().length
    expect((await ada.start('Read around', { paths: ['src/a.txt'] })).context).toMatchObject({
      history: [last],
      omitted: [],
    })
    expect((await ada.call('read_file', { path: file })).content).toBe('new\n')
    expect((await ada.call('list_files', { path: 'src' })).files).toContain(file)
    expect((await ada.call('log', { path: file })).commits).toMatchObject([last])
    expect((await ada.call('log')).commits).toHaveLength(round + 2)
    await ada.call('task_end')
    expect(started().slice(before)).toEqual([])
  }
})
