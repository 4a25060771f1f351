import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import path from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { loginShellVariables } from '../../base/process/login-shell'
import { isRunning } from '../../base/process/process-list'
import { stateHome } from '../../base/workspace/state-folder'
import { ownCommand } from '../../host/installation'
import { swarmdeck } from '../../testing/command-line'
import { eventually, sandbox, writeFiles, writePrograms } from '../../testing/sandbox'
import { adoptLoginEnvironment } from './login-environment'

function withProfile(profile: string, env: Record<string, string | undefined> = {}) {
  const box = sandbox()
  writeFiles(box.home, { '.profile': `set -a\n${profile}\n` })
  // Stubbed, so that what a test adopts is put back.
  for (const [name, value] of Object.entries({ PATH: process.env.PATH, KEY: undefined, TERM: undefined, ...env }))
    vi.stubEnv(name, value)
  return box
}

test('a noisy profile that leaves a program behind is read whole, with values of several lines', async () => {
  withProfile(`echo 'Hello A=B'\nKEY='one\ntwo=2'\nwhile [ -d "$HOME" ]; do sleep 1; done &`)
  const variables = await loginShellVariables(60_000)
  expect(variables.KEY).toBe('one\ntwo=2')
  expect(Object.keys(variables).filter((name) => /^(two|Hello.*|PWD)$/.test(name))).toEqual([])
})

test('a shell that hangs is ended, and neither it nor a missing or failing one gives anything', async () => {
  const { home } = withProfile('echo $$ > "$HOME/pid"; sleep 600')
  expect(await loginShellVariables(1000)).toEqual({})
  await eventually(() => !isRunning(Number(fs.readFileSync(path.join(home, 'pid'), 'utf8'))))
  writeFiles(home, { '.profile': 'exit 1' })
  expect(await loginShellVariables()).toEqual({})
  vi.stubEnv('SHELL', path.join(home, 'no-such-shell'))
  expect(await loginShellVariables()).toEqual({})
})

test.each([
  ['desktop', undefined, 'login', '/login:/usr/bin:/own'],
  ['desktop', 'xterm', 'own', '/own:/usr/bin'],
  ['relay', 'xterm', 'own', '/own:/usr/bin:/login'],
  ['service', undefined, 'own', '/own:/usr/bin:/login'],
  ['service', 'xterm', 'own', '/own:/usr/bin'],
] as const)('started by %s with TERM %s, the %s value wins and the PATH is %s', async (starter, TERM, KEY, PATH) => {
  withProfile('KEY=login PATH=/login:/usr/bin', { TERM, KEY: 'own', PATH: '/own:/usr/bin' })
  await adoptLoginEnvironment(starter)
  expect([process.env.KEY, process.env.PATH]).toEqual([KEY, PATH])
})

test('a profile does not move the state folder away from the starter', async () => {
  const unset = { SWARMDECK_HOME: undefined, XDG_DATA_HOME: undefined }
  const { home } = withProfile('SWARMDECK_HOME="$HOME/other" XDG_DATA_HOME="$HOME/data"', unset)
  const before = stateHome()
  await adoptLoginEnvironment('relay')
  expect([stateHome(), process.env.XDG_DATA_HOME]).toEqual([before, path.join(home, 'data')])
})

test("a relay's host runs programs with the login shell's variables, no agent's marks, and no proxy for loopback", async () => {
  const proxied: unknown[] = []
  const proxy = http.createServer((request, response) => response.end(String(proxied.push(request.url))))
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void proxy.close())
  const http_proxy = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`
  const box = withProfile('[ -n "$CLAUDECODE" ] || SSH_AUTH_SOCK=/agent.sock PATH="$HOME/bin:$PATH"')
  writePrograms(path.join(box.home, 'bin'), {
    show: 'echo "$SSH_AUTH_SOCK $KEY $NO_PROXY [$CLAUDECODE$SWARMDECK_TOKEN]"',
  })
  const { dir: cwd } = box.repo('shop', { 'a.txt': 'a\n' })
  const { PATH = '', SHELL = '', SWARMDECK_HOME = '' } = process.env
  const given = { KEY: 'made-up', CLAUDECODE: '1', SWARMDECK_TOKEN: 'of-another', http_proxy, NODE_USE_ENV_PROXY: '1' }
  const client = new Client({ name: 'test', version: '1' })
  onTestFinished(async () => {
    await client.close()
    await swarmdeck(['stop'], { cwd, env: { http_proxy, NODE_USE_ENV_PROXY: '1' } })
    expect(proxied).toEqual([])
  })
  const env = { PATH, SHELL, SWARMDECK_HOME, HOME: box.home, ...given }
  await client.connect(new StdioClientTransport({ ...ownCommand('mcp'), cwd, env }))
  const { structuredContent } = await client.callTool({ name: 'meta_exec', arguments: { command: ['show'] } })
  expect(structuredContent).toMatchObject({ results: [{ stdout: '/agent.sock made-up 127.0.0.1,localhost []\n' }] })
})
