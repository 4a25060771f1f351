import fs from 'node:fs'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { serveWorkspace } from '../../testing/host'
import { clonesOf, twoMachines } from '../../testing/machines'
import { eventually, rows, sandbox } from '../../testing/sandbox'
import { remoteFailure } from './transfers'

const hook = (remote, name, script) =>
  fs.writeFileSync(path.join(remote.dir, 'hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })

test('lands that race from two machines each reach the remote once, and the checkouts follow', async () => {
  const { remote, laptop, desktop } = await twoMachines()
  const series = async ({ agent, repo }) => {
    for (let round = 0; round < 4; round++) {
      expect((await agent.land({ [`${agent.name}/${round}`]: 'x' })).status).toBe('landed')
      expect(repo.read(`${agent.name}/${round}`)).toBe('x')
    }
  }
  await Promise.all([laptop, desktop].map(series))
  expect(remote.git('rev-list', '--count', 'main')).toBe('9')
  await laptop.agent.call('meta_sync')
  expect([laptop.repo.head(), laptop.repo.git('status', '--porcelain')]).toEqual([remote.head(), ''])
})

test("another machine's land stops mine, though my copy is still fresh", async () => {
  const { laptop, desktop } = await twoMachines()
  expect((await laptop.agent.call('meta_status')).cache_age_minutes).toBeNull()
  await laptop.agent.start('Round invoice totals')
  const { commits } = await desktop.agent.land({ 'a.txt': rows({ 20: 'desktop' }) })
  expect((await laptop.agent.call('log')).commits).toHaveLength(1)
  expect((await laptop.agent.land({ 'a.txt': rows({ 1: 'laptop' }) })).stopped_by).toMatchObject([
    { commit: commits[0].commit },
  ])
})

test('an uncommitted edit holds no land, and the checkout follows once it is out of the way', async () => {
  const {
    laptop: { agent, repo },
  } = await twoMachines()
  repo.write({ 'a.txt': 'mine', 'own.txt': 'own' })
  expect((await agent.call('commit_and_land', { paths: ['own.txt'] })).status).toBe('landed')
  expect(repo.git('status', '--porcelain')).toBe(' M a.txt')
  await agent.land({ 'a.txt': 'theirs' })
  expect((await agent.land({ 'a.txt': 'theirs' }, { force: true })).status).toBe('landed')
  expect(repo.read('a.txt')).toBe('mine')
  repo.git('restore', '.')
  await agent.call('meta_sync')
  expect(repo.read('a.txt')).toBe('theirs')
})

test("a protected branch gives the remote's words, and the changeset is kept", async () => {
  const {
    remote,
    laptop: { agent },
  } = await twoMachines()
  hook(remote, 'pre-receive', 'echo "main is protected"; exit 1')
  const { error, changeset } = await agent.land({ 'new.txt': 'x' })
  expect(error).toMatchObject({ code: 'push_rejected', message: expect.stringContaining('main is protected') })
  hook(remote, 'pre-receive', 'exit 0')
  expect((await agent.call('commit_and_land', { changeset })).status).toBe('landed')
})

test('a hook that objects to one changeset of a batch fails that one alone', async () => {
  const { remote, laptop } = await twoMachines()
  hook(remote, 'pre-receive', 'read old new ref; ! git diff --name-only $old $new | grep secret')
  await laptop.host.operator.request('pause.set', { paused: true })
  const sent = []
  for (const name of ['one', 'secret', 'two', 'three']) {
    const agent = await laptop.host.agent(name)
    sent.push({ agent, changeset: (await agent.land({ [name]: 'x' })).changeset })
  }
  await laptop.host.operator.request('pause.set', { paused: false })
  const outcomes = () => Promise.all(sent.map(({ agent, changeset }) => agent.try('changeset_status', { changeset })))
  await eventually(async () => (await outcomes()).every(({ status }) => status !== 'waiting'))
  expect((await outcomes()).map(({ status, error }) => error?.code ?? status)).toEqual([
    'landed',
    'push_rejected',
    'landed',
    'landed',
  ])
  expect(remote.git('rev-list', '--count', 'main')).toBe('4')
})

test('a branch that was never pushed is said to be missing on the remote', async () => {
  const { laptop } = await twoMachines()
  laptop.repo.git('branch', 'mine')
  const { error } = await laptop.agent.land({ 'new.txt': 'x' }, { target_ref: 'mine' })
  expect(error).toMatchObject({ code: 'unknown_ref', message: expect.stringContaining('"mine" on its remote') })
})

test('a read that finds nothing says so if its copy is stale', async () => {
  const { laptop, desktop } = await twoMachines()
  await desktop.agent.land({ 'new.txt': 'x' })
  laptop.repo.git('remote', 'set-url', 'origin', '../gone.git')
  expect(await laptop.agent.try('read_file', { path: 'new.txt' })).toMatchObject({
    stale: true,
    error: { code: 'not_found' },
  })
})

test('with no remote in the settings, meta_sync fetches origin and moves nothing else', async () => {
  const { remote, clone } = clonesOf(sandbox(), { 'a.txt': rows() })
  const [repo, other] = [clone('laptop'), clone('desktop')]
  const before = repo.head()
  other.commit({ 'a.txt': 'new' })
  other.git('push', '--quiet')
  const agent = await (await serveWorkspace(repo.dir)).agent('ada')
  expect((await agent.call('meta_status')).cache_age_minutes).toBeNull()
  expect((await agent.call('meta_sync')).results).toEqual([{ project: '.', success: true }])
  expect([repo.git('rev-parse', 'origin/main'), repo.head()]).toEqual([remote.head(), before])
  repo.git('remote', 'set-url', 'origin', '../gone.git')
  await agent.try('meta_sync')
  expect(await agent.call('meta_status')).toMatchObject({
    cache_age_minutes: expect.any(Number),
    errors: [{ project: '.', code: 'sync_failed' }],
  })
  expect((await agent.land({ 'b.txt': 'x' })).status).toBe('landed')
})

test("a branch that stays locked on the remote is no race: it gives the remote's words", async () => {
  const { remote, laptop } = await twoMachines()
  remote.write({ 'refs/heads/main.lock': '' })
  const { error } = await laptop.agent.land({ 'new.txt': 'x' })
  expect(error).toMatchObject({ code: 'push_rejected', message: expect.stringContaining('main.lock') })
})

test('a checkout that is behind undoes nothing with a land, and follows even if that is stopped', async () => {
  const { remote, laptop, desktop } = await twoMachines()
  await desktop.agent.land({ 'a.txt': rows({ 20: 'desktop' }) })
  laptop.repo.write({ 'a.txt': rows({ 1: 'laptop' }) })
  const { changeset } = await laptop.agent.call('commit_and_land', { paths: ['a.txt'] })
  await laptop.agent.call('commit_and_land', { changeset, force: true })
  expect(remote.git('show', 'main:a.txt')).toBe(rows({ 1: 'laptop', 20: 'desktop' }).trimEnd())

  await desktop.agent.start('Rename a row')
  expect((await desktop.agent.land({ 'a.txt': rows({ 9: 'late' }) })).status).toBe('stopped')
  await eventually(() => desktop.repo.head() === remote.head())
})

test('readers share one sync, and none is made while the copy is fresh', async () => {
  const { box, laptop } = await twoMachines()
  const [asked, gate] = [path.join(box.root, 'asked'), path.join(box.root, 'gate')]
  const held = `echo >> ${asked}; until test -e ${gate}; do sleep 0.05; done; git-upload-pack`
  laptop.repo.git('config', 'remote.origin.uploadpack', held)
  const readers = await laptop.host.agents('ada', 'bo', 'cy')
  const reads = Promise.all(readers.map((reader) => reader.call('log')))
  const waiting = async () => JSON.stringify(await laptop.host.operator.request('calls.list', {})).match(/a sync with/g)
  await eventually(async () => (await waiting())?.length === readers.length)
  fs.writeFileSync(gate, '')
  expect((await reads).map(({ stale }) => stale)).toEqual([undefined, undefined, undefined])
  await laptop.agent.call('log')
  expect(fs.readFileSync(asked, 'utf8')).toBe('\n')
})

test('a push whose answer is lost is looked into, and lands once', async () => {
  const {
    remote,
    laptop: { agent },
  } = await twoMachines()
  hook(remote, 'reference-transaction', 'test "$1" = committed && kill -9 $PPID; exit 0')
  expect((await agent.land({ 'new.txt': 'x' })).status).toBe('landed')
  expect(remote.git('rev-list', '--count', 'main')).toBe('2')
})

test('a diverged local branch is reported and left alone, and its commits are not pushed', async () => {
  const {
    remote,
    laptop: { agent, repo },
  } = await twoMachines()
  const local = repo.commit({ 'local.txt': 'x' })
  expect((await agent.land({ 'new.txt': 'x' })).status).toBe('landed')
  expect((await agent.call('meta_status')).errors).toMatchObject([{ project: '.', code: 'diverged' }])
  expect([repo.head(), remote.git('ls-tree', 'main', 'local.txt')]).toEqual([local, ''])
})

test('refused credentials wait for meta_sync, also after a restart; being offline does not; no password shows', async () => {
  const {
    remote,
    laptop: { host, agent, repo },
  } = await twoMachines()
  let requests = 0
  const server = http.createServer((_, response) => void (requests++, response.writeHead(403).end()))
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  repo.git(
    'remote',
    'set-url',
    'origin',
    `http://user:hunter2@127.0.0.1:${(server.address() as AddressInfo).port}/x?token=hunter2`,
  )
  const refused = await agent.land({ 'new.txt': 'x' })
  expect(refused.error.code).toBe('auth_failed')
  const asked = requests
  await host.restart()
  expect([(await agent.call('log')).stale, requests]).toEqual([true, asked])
  server.closeAllConnections()
  await new Promise((resolve) => server.close(resolve))
  const offline = await agent.try('meta_sync')
  expect(offline.error.code).toBe('remote_unreachable')
  expect(refused.text + offline.text).not.toContain('hunter2')
  repo.git('remote', 'set-url', 'origin', remote.dir)
  expect((await agent.call('log')).stale).toBeUndefined()
  expect((await agent.call('commit_and_land', { changeset: refused.changeset })).status).toBe('landed')
})

test.each([
  ['git@example.invalid: Permission denied (publickey).', 'auth_failed'],
  ["fatal: could not read Username for 'https://example.invalid': terminal prompts disabled", 'auth_failed'],
  ['ssh: Could not resolve hostname example.invalid', 'remote_unreachable'],
  ['error: unable to create temporary file: Permission denied', 'sync_failed'],
])('%s is %s', (words, code) => {
  expect(remoteFailure('api', 'origin', words).code).toBe(code)
})
