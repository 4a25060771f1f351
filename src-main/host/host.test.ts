import fs from 'node:fs'
import net from 'node:net'
import path from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { OperatorClient } from '@shared/api/client'
import { serveWorkspace, testHost } from '../testing/host'
import { eventually, sandbox } from '../testing/sandbox'
import { attachToHost } from '../start/attach'
import { startHost } from './host'
import { addressFile, stateDirOf } from '../base/workspace/state-folder'

async function occupy(port: number) {
  const server = net.createServer((socket) => socket.destroy())
  await new Promise<void>((resolve) => server.listen(port, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  return { server, port: (server.address() as net.AddressInfo).port }
}

describe('one host per workspace', () => {
  test('of five that start at once, one serves and the others say where it is', async () => {
    const { dir } = sandbox().repo('shop', { a: '' })
    const starts = await Promise.allSettled([1, 2, 3, 4, 5].map(() => startHost({ root: dir })))
    const hosts = starts.flatMap((start) => (start.status === 'fulfilled' ? [start.value] : []))
    await Promise.all(hosts.map((host) => host.stop()))
    expect(hosts).toHaveLength(1)
    for (const start of starts.filter((one) => one.status === 'rejected')) {
      expect(start.reason).toMatchObject({ code: 'host_running' })
      expect(start.reason.message).toContain(new URL(hosts[0]!.info.mcp_url).origin)
    }
  })

  test('a path through a symbolic link is the same workspace', async () => {
    const host = await testHost()
    fs.symlinkSync(host.root, path.join(host.box.root, 'link'))
    await expect(startHost({ root: path.join(host.box.root, 'link') })).rejects.toMatchObject({ code: 'host_running' })
  })

  test("a crashed host's address misleads nobody, even if its process id and port are in use again", async () => {
    const host = await testHost()
    await host.stop()
    const { port } = await occupy(0)
    addressFile.write(stateDirOf(host.root), { pid: process.pid, origin: `http://127.0.0.1:${port}`, token: 'old' })
    expect(await attachToHost(host.root)).toBeUndefined()
    await host.start()
    const client = new OperatorClient((await attachToHost(host.root))!)
    expect(await client.request('host.info', {})).toMatchObject({ root: host.root })
  })

  test('a start waits for a host that is there for one command', async () => {
    const { dir } = sandbox().repo('shop', { a: '' })
    const brief = await startHost({ root: dir, brief: true })
    expect(await attachToHost(dir)).toBeUndefined()
    const next = serveWorkspace(dir)
    await brief.stop()
    expect((await next).info.root).toBe(dir)
  })
})

describe('the port', () => {
  test('outlasts a restart, as tokens and the pause do', async () => {
    const host = await testHost()
    const ada = await host.agent('ada')
    const { mcp_url } = host.info
    await host.operator.request('pause.set', { paused: true })
    await host.restart()
    expect(host.info.mcp_url).toBe(mcp_url)
    expect(await ada.client.ping()).toEqual({})
    expect(await host.operator.request('pause.get', {})).toEqual({ paused: true })
  })

  test('one that was asked for and is taken is named, and the workspace stays free', async () => {
    const { dir } = sandbox().repo('shop', { a: '' })
    const { port } = await occupy(0)
    await expect(startHost({ root: dir, port })).rejects.toThrow(`Port ${port} is taken`)
    await serveWorkspace(dir)
  })

  test('while the remembered one is taken another serves, with a warning, and it is still remembered', async () => {
    const host = await testHost()
    const { mcp_url } = host.info
    await host.stop()
    const { server, port } = await occupy(Number(new URL(mcp_url).port))
    await host.start()
    expect(host.running.warnings.join()).toContain(`Port ${port} is taken`)
    server.close()
    await host.restart()
    expect(host.info.mcp_url).toBe(mcp_url)
  })
})

describe('the state folder', () => {
  test('is for the user alone, even if it was not', async () => {
    const host = await testHost()
    fs.chmodSync(host.info.state_dir, 0o755)
    await host.restart()
    expect(fs.statSync(host.info.state_dir).mode & 0o777).toBe(0o700)
    const modes = fs
      .readdirSync(host.info.state_dir)
      .map((name) => fs.statSync(path.join(host.info.state_dir, name)).mode)
    expect(modes.filter((mode) => mode & 0o077)).toEqual([])
    expect(host.repo.git('status', '--porcelain', '--ignored')).toBe('')
  })

  test('is refused inside a repository, also through a link', async () => {
    const box = sandbox()
    const repo = box.repo('shop', { a: '' })
    fs.symlinkSync(repo.dir, path.join(box.root, 'link'))
    vi.stubEnv('SWARMDECK_HOME', path.join(box.root, 'link', 'state'))
    await expect(startHost({ root: repo.dir })).rejects.toMatchObject({ code: 'state_in_repository' })
    expect(fs.readdirSync(repo.dir).toSorted()).toEqual(['.git', 'a'])
  })

  test('stays out of a repository of dotfiles around the data folder', async () => {
    const box = sandbox()
    const dotfiles = box.repo('home', { '.profile': '' })
    vi.stubEnv('SWARMDECK_HOME', undefined)
    vi.stubEnv('XDG_DATA_HOME', path.join(box.home, '.local', 'share'))
    await serveWorkspace(box.repo('shop', { a: '' }).dir)
    expect(dotfiles.git('status', '--porcelain')).toBe('')
  })
})

test('a change of swarmdeck.yaml is told, and only the version that was read can be trusted', async () => {
  const host = await testHost({ files: { 'swarmdeck.yaml': 'force: agent\n' }, trust: false })
  const read = await host.operator.request('settings.state', {})
  expect(read).toMatchObject({ trusted: false, awaits_trust: true })
  const kinds: string[] = []
  host.operator.subscribe('events', {}, ({ events }) => kinds.push(...events.map((event) => event.kind)))
  host.repo.write({ 'swarmdeck.yaml': 'force: operator\n' })
  await eventually(() => kinds.includes('settings.changed'))
  await expect(host.operator.request('settings.trust', { hash: read.hash })).rejects.toMatchObject({
    code: 'settings_changed',
  })
  expect(await host.operator.request('settings.trust', {})).toMatchObject({ trusted: true, text: 'force: operator\n' })
})

test('the link of a client who stops the host closes only when the next host can start', async () => {
  const host = await testHost()
  const client = new OperatorClient((await attachToHost(host.root))!)
  const lost = client.lost.next(new AbortController().signal)
  await client.request('host.stop', {})
  await lost
  await host.start()
  const { calls } = await host.operator.request('calls.list', { filter: 'tool:host.stop' })
  expect(calls).toMatchObject([{ agent: 'operator', status: 'ok' }])
})

test('an old git is named', async () => {
  const box = sandbox()
  const { dir } = box.repo('shop', { a: '' })
  fs.writeFileSync(path.join(box.home, 'git'), '#!/bin/sh\necho git version 2.34.1\n', { mode: 0o755 })
  vi.stubEnv('PATH', box.home)
  await expect(startHost({ root: dir })).rejects.toThrow('needs git 2.38 or later; this is git version 2.34.1')
})
