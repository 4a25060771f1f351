import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { serveWorkspace, testHost } from '../testing/host'
import { rows, sandbox } from '../testing/sandbox'

async function withAda(files = {}) {
  const host = await testHost({ files })
  const ada = await host.agent('ada')
  const send = (...changes) => ada.try('commit_and_land', { message: 'Change', changes })
  return { host, repo: host.repo, ada, send }
}

test('odd file names land, show and match as they are', async () => {
  const { host, repo, ada } = await withAda()
  const names = ['with space.txt', 'é/测试.txt', 'quo"te\'.txt', '-dash', ':colon', 'glob[1]*?.txt', 'new\nline']
  const bo = await host.agent('bo')
  await bo.start('Watch the glob', { claims: ['glob1ab.txt'] })
  const result = await ada.land(Object.fromEntries(names.map((name) => [name, name])))
  expect(result).toMatchObject({ status: 'landed', files_changed: names })
  for (const name of names) expect(repo.read(name)).toBe(name)
  expect(repo.git('status', '--porcelain')).toBe('')
})

test('binary content, modes and deletions of files and folders', async () => {
  const { repo, send } = await withAda()
  const bytes = Buffer.from([0, 255, 13, 10])
  await send({ path: 'run', content_base64: bytes.toString('base64'), executable: true }, { path: 'src', delete: true })
  expect(fs.readFileSync(path.join(repo.dir, 'run'))).toEqual(bytes)
  await send({ path: 'run', content: 'text' }, { path: 'docs/c.txt', executable: true })
  expect(repo.git('ls-files', '--format=%(objectmode) %(path)')).toBe('100755 docs/c.txt\n100755 run')
  expect((await send({ path: 'run', delete: true }, { path: 'run/inner', content: 'x' })).status).toBe('landed')
  expect([repo.read('run/inner'), repo.git('status', '--porcelain')]).toEqual(['x', ''])
})

test('a change that makes no sense is refused with its cause, and begins no session', async () => {
  const { ada, send } = await withAda()
  const refusals = [
    [[{ path: 'a' }], /exactly one/],
    [[{ path: 'a', content: 'x', delete: true }], /exactly one/],
    [
      [
        { path: 'a', content: 'x' },
        { path: './a', content: 'y' },
      ],
      /twice/,
    ],
    [
      [
        { path: 'a', content: 'x' },
        { path: 'a/b', content: 'y' },
      ],
      /leads through/,
    ],
    [[{ path: 'src', content: 'x' }], /a folder/],
    [[{ path: 'gone', delete: true }], /does not exist/],
    [[{ path: 'a', content_base64: 'not base64!' }], /base64/],
    [[{ path: 'src/a.txt', replace: [{ old: 'row 1', new: 'x' }] }], /more than once/],
    [[{ path: 'src/a.txt', content: rows() }], /changes nothing/],
  ] as const
  for (const [changes, cause] of refusals) expect((await send(...changes)).error.message).toMatch(cause)
  expect((await ada.call('who')).sessions).toEqual([])
})

test('the commit holds what git add would have stored', async () => {
  const { repo, send } = await withAda({ '.gitattributes': '*.bat text eol=crlf\n*.up filter=upper\n* text=auto\n' })
  repo.git('config', 'filter.upper.clean', 'tr a-z A-Z')
  repo.git('config', 'filter.upper.smudge', 'tr A-Z a-z')
  await send({ path: 'x.bat', content: 'one\r\n' }, { path: 'y.up', content: 'loud\n' })
  expect([repo.show('x.bat'), repo.show('y.up')]).toEqual(['one\n', 'LOUD\n'])
  expect((await send({ path: 'y.up', content: 'louder\n' })).status).toBe('landed')
  expect([repo.read('y.up'), repo.git('status', '--porcelain')]).toEqual(['louder\n', ''])
})

test('with commit.gpgSign it is signed, or not landed and kept', async () => {
  const { host, repo, ada } = await withAda()
  const signer = path.join(host.box.root, 'sign')
  repo.git('config', 'commit.gpgSign', 'true')
  repo.git('config', 'gpg.program', signer)
  const before = repo.head()
  const failed = await ada.land({ 'x.txt': 'x\n' })
  expect([failed.status, failed.error.code, repo.head()]).toEqual(['failed', 'signing_failed', before])
  const script = `cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; printf -- '-----BEGIN PGP SIGNATURE-----\\n\\nx\\n-----END PGP SIGNATURE-----\\n'`
  fs.writeFileSync(signer, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  expect((await ada.call('commit_and_land', { changeset: failed.changeset })).status).toBe('landed')
  expect(repo.git('cat-file', 'commit', 'main')).toMatch(/^gpgsig /m)
})

test('the agent is the author, the user the committer, and no message forges a trailer or runs a hook', async () => {
  const { repo, ada } = await withAda()
  for (const hook of ['pre-commit', 'post-merge', 'reference-transaction'])
    fs.writeFileSync(path.join(repo.dir, '.git/hooks', hook), '#!/bin/sh\nexit 1\n', { mode: 0o755 })
  await ada.start('Round invoice totals', { model: 'model-1\nSwarmdeck-Changeset: forged' })
  const message = 'Round\n\n---\nswarmdeck-changeset : cs_forged\n\nReviewed-by: bo'
  const { changeset } = await ada.land({ 'x.txt': 'x\n' }, { message })
  expect(repo.git('log', '-1', '--format=%an/%cn')).toBe('ada/Test Operator')
  expect(repo.git('log', '-1', '--format=%(trailers:key=Swarmdeck-Changeset,key=Reviewed-by,valueonly)')).toBe(
    `bo\n${changeset}`,
  )
  expect(repo.git('log', '-1', '--format=%B').match(/^swarmdeck-changeset/gim)).toHaveLength(1)
})

test('a path inside a submodule is refused, and its entry survives lands', async () => {
  const { repo, ada } = await withAda()
  repo.git('update-index', '--add', '--cacheinfo', `160000,${repo.head()},vendor`)
  repo.git('commit', '--quiet', '--message', 'Add a submodule')
  expect((await ada.land({ 'vendor/x': 'x' })).error.message).toMatch(/submodule/)
  expect((await ada.land({ 'x.txt': 'x' })).status).toBe('landed')
  expect(repo.git('ls-tree', 'main', 'vendor')).toMatch(/^160000/)
})

test('a repository with no commit, no identity, another branch name and SHA-256 ids', async () => {
  const box = sandbox()
  fs.writeFileSync(path.join(box.home, '.gitconfig'), '[color]\n\tui = always\n[status]\n\tshowUntrackedFiles = no\n')
  const dir = path.join(box.root, 'My Projects (old)')
  execFileSync('git', ['init', '--quiet', '--initial-branch=trunk', '--object-format=sha256', dir])
  const ada = await (await serveWorkspace(dir)).agent('ada')
  expect((await ada.start('Begin')).base).toBeNull()
  expect(await ada.land({ 'a.txt': 'a\n' })).toMatchObject({ status: 'landed', target_ref: 'trunk' })
  expect((await ada.land({ 'a.txt': 'b\n' })).commits[0].commit).toHaveLength(64)
  expect(fs.readFileSync(path.join(dir, 'a.txt'), 'utf8')).toBe('b\n')
})

test('a detached HEAD has no default target, and a new branch needs create_ref', async () => {
  const repo = sandbox().repo('shop', { 'a.txt': 'a\n' }, 'master')
  repo.git('switch', '--quiet', '--detach')
  const ada = await (await serveWorkspace(repo.dir)).agent('ada')
  expect((await ada.land({ 'b.txt': 'b\n' })).error.code).toBe('no_target')
  expect((await ada.land({ 'b.txt': 'b\n' }, { target_ref: 'topic' })).error.code).toBe('unknown_ref')
  expect((await ada.land({ 'b.txt': 'b\n' }, { target_ref: 'topic', create_ref: true })).status).toBe('landed')
  expect([repo.head('topic~1'), repo.git('status', '--porcelain')]).toEqual([repo.head('master'), ''])
})

test('content for a path that ends in a slash is refused', async () => {
  const ada = await (await testHost()).agent('ada')
  expect((await ada.land({ 'assets/': '' })).error.code).toBe('bad_change')
})
