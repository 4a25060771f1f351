import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { serveWorkspace, testHost } from '../testing/host'
import { rows, sandbox, TestRepo } from '../testing/sandbox'

const edit = { 'src/a.txt': rows({ 1: 'ada' }), 'out/new.txt': 'new\n' }

async function past(agent, landing) {
  const result = await landing
  return result.status === 'stopped'
    ? agent.try('commit_and_land', { changeset: result.changeset, force: true })
    : result
}
const outcome = (agent, { changeset }) => past(agent, agent.try('changeset_status', { changeset, wait_s: 30 }))
const remove = (repo, file) => fs.rmSync(path.join(repo.dir, file), { recursive: true })

const obstacles: Record<string, [make: (repo) => unknown, clear: (repo) => unknown]> = {
  'an edit': [(repo) => repo.write({ 'src/a.txt': 'mine' }), (repo) => repo.git('restore', '.')],
  'a deletion': [(repo) => remove(repo, 'src/a.txt'), (repo) => repo.git('restore', '.')],
  'a new mode': [(repo) => fs.chmodSync(path.join(repo.dir, 'src/a.txt'), 0o755), (repo) => repo.git('restore', '.')],
  'an edit that is only staged': [
    (repo) => [repo.write({ 'src/a.txt': 'mine' }), repo.git('add', '.'), repo.write({ 'src/a.txt': rows() })],
    (repo) => repo.git('reset', '--quiet'),
  ],
  'an untracked file': [(repo) => repo.write({ 'out/new.txt': 'mine' }), (repo) => remove(repo, 'out')],
  'an ignored file': [
    (repo) => repo.write({ 'out/new.txt': 'mine', '.git/info/exclude': 'out/' }),
    (repo) => remove(repo, 'out'),
  ],
  'an ignored file where a folder goes': [
    (repo) => repo.write({ out: 'mine', '.git/info/exclude': 'out' }),
    (repo) => remove(repo, 'out'),
  ],
  'an ignored folder where a file goes': [
    (repo) => repo.write({ 'out/new.txt/inner': 'mine', '.git/info/exclude': 'out' }),
    (repo) => remove(repo, 'out'),
  ],
  "another git's lock": [(repo) => repo.write({ '.git/index.lock': '' }), (repo) => remove(repo, '.git/index.lock')],
  'a rebase': [
    (repo) => repo.git('-c', 'sequence.editor=echo break >>', 'rebase', '--quiet', '--interactive', '--root'),
    (repo) => repo.git('rebase', '--abort'),
  ],
  'a bisect': [(repo) => repo.git('bisect', 'start'), (repo) => repo.git('bisect', 'reset')],
  'a second checkout': [
    (repo) => repo.git('worktree', 'add', '--quiet', '--force', '../second', 'main'),
    (repo) => repo.git('worktree', 'remove', '../second'),
  ],
}

test.each(Object.entries(obstacles))(
  'a land waits for %s, touches nothing, and then lands by itself',
  async (_, [make, clear]) => {
    const host = await testHost()
    const { repo } = host
    const ada = await host.agent('ada')
    const state = () => [repo.head('main'), repo.git('--no-optional-locks', 'status', '--porcelain=v2', '--ignored')]
    make(repo)
    const before = state()
    const waiting = await past(ada, ada.land(edit))
    expect([waiting.status, waiting.waiting_for, state()]).toEqual(['waiting', 'checkout', before])
    clear(repo)
    expect((await outcome(ada, waiting)).status).toBe('landed')
    expect([repo.read('src/a.txt'), repo.git('status', '--porcelain')]).toEqual([edit['src/a.txt'], ''])
  },
)

test('a file that was only touched, and edits to other files, hold nothing and stay', async () => {
  const host = await testHost()
  const { repo } = host
  const ada = await host.agent('ada')
  repo.write({ 'src/b.txt': 'staged' })
  repo.git('add', '.')
  repo.write({ 'docs/c.txt': 'edited' })
  fs.utimesSync(path.join(repo.dir, 'src/a.txt'), 1, 1)
  expect((await ada.land(edit)).status).toBe('landed')
  expect(repo.git('status', '--porcelain')).toBe(' M docs/c.txt\nM  src/b.txt')
})

test('the target moves with the worktree that has it checked out, and no other', async () => {
  const host = await testHost()
  const { repo } = host
  const ada = await host.agent('ada')
  repo.git('switch', '--quiet', '--create', 'side')
  repo.git('worktree', 'add', '--quiet', '../linked', 'main')
  expect(await ada.land(edit)).toMatchObject({ status: 'landed', target_ref: 'main' })
  const linked = new TestRepo(path.join(host.box.root, 'linked'))
  expect([linked.read('src/a.txt'), linked.git('status', '--porcelain')]).toEqual([edit['src/a.txt'], ''])
  expect([repo.read('src/a.txt'), repo.git('status', '--porcelain')]).toEqual([rows(), ''])
})

test('a commit that the user dropped does not come back', async () => {
  const host = await testHost()
  const ada = await host.agent('ada')
  host.repo.commit({ 'dropped.txt': 'x' })
  await ada.start('Round invoice totals')
  host.repo.git('reset', '--quiet', '--hard', 'HEAD~1')
  expect((await ada.land(edit)).status).toBe('landed')
  expect([host.repo.git('ls-files', 'dropped.txt'), host.repo.git('rev-list', '--count', 'main')]).toEqual(['', '2'])
})

test('named paths land from the checkout: new, edited and deleted, and edits made meanwhile stay', async () => {
  const host = await testHost()
  const { repo } = host
  const ada = await host.agent('ada')
  repo.write({ 'src/a.txt': 'ada\n', 'src/new.txt': 'new\n', 'docs/c.txt': 'not hers\n' })
  remove(repo, 'src/b.txt')
  await host.operator.request('pause.set', { paused: true })
  const waiting = await ada.call('commit_and_land', { message: 'Rework', paths: ['src'] })
  repo.write({ 'src/a.txt': 'later\n' })
  await host.operator.request('pause.set', { paused: false })
  expect((await ada.call('changeset_status', { changeset: waiting.changeset, wait_s: 30 })).status).toBe('landed')
  expect([repo.show('src/a.txt'), repo.read('src/a.txt')]).toEqual(['ada\n', 'later\n'])
  expect(repo.git('status', '--porcelain')).toBe(' M docs/c.txt\n M src/a.txt')
})

test('a checkout that fails half way is put back, in every project, and the changeset is kept', async () => {
  const box = sandbox()
  const api = box.repo('work/api', { 'a.txt': 'old\n' })
  const web = box.repo('work/web', { 'a.txt': 'old\n', '.gitattributes': 'z.txt filter=broken\n' })
  for (const [key, value] of [
    ['clean', 'cat'],
    ['smudge', 'false'],
    ['required', 'true'],
  ])
    web.git('config', `filter.broken.${key}`, value)
  const ada = await (await serveWorkspace(path.join(box.root, 'work'))).agent('ada')
  const state = () => [api, web].map((repo) => [repo.head(), repo.read('a.txt'), repo.git('status', '--porcelain')])
  const before = state()
  const failed = await ada.land({
    'api/a.txt': 'new\n',
    'web/a.txt': 'new\n',
    'web/n/new.txt': 'new\n',
    'web/z.txt': 'z\n',
  })
  expect([failed.status, state()]).toEqual(['failed', before])
  expect(failed.error.message).toMatch(/smudge filter broken failed/)
  web.git('config', 'filter.broken.smudge', 'cat')
  expect((await ada.call('commit_and_land', { changeset: failed.changeset })).commits).toHaveLength(2)
})
