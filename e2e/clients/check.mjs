// The MCP Inspector and the conformance suite against the built host: `npm run test:clients`.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import fs from 'node:fs'
import { createInterface } from 'node:readline'
import { test } from 'node:test'
import { ensureAgentNode, ensureProgram } from '../../resources/setup/agent-programs.mjs'
import { ensureBuilt, ensureDependencies } from '../../resources/setup/project.mjs'
import { proxyWithToken, SCENARIOS } from './conformance.mjs'
import { CLI, Scratch } from './scratch.mjs'

ensureDependencies()
ensureBuilt()
const node = ensureAgentNode()
const inspector = ensureProgram(
  'mcp-inspector',
  { package: '@modelcontextprotocol/inspector', version: '2.12.0' },
  node,
)
const suite = ensureProgram('conformance', { package: '@modelcontextprotocol/conformance', version: '0.1.16' }, node)

const scratch = new Scratch(node)
const host = scratch.start([process.execPath, CLI, 'serve', '--json'], 0)
const [ready] = await once(createInterface(host.stdout), 'line')
const { mcp_url } = JSON.parse(ready)

const [{ token }] = scratch.cli('agent', 'add', 'checker')
scratch.write('inspector.json', scratch.cli('connect', 'claude').config)
const WAYS = {
  HTTP: [mcp_url, '--transport', 'http', '--header', `Authorization: Bearer ${token}`],
  'the relay': ['--config', 'inspector.json', '--server', 'swarmdeck'],
}
for (const [way, args] of Object.entries(WAYS)) {
  await test(`the Inspector calls a tool over ${way}`, async () => {
    const call = ['--method', 'tools/call', '--tool-name', 'list_files']
    assert.match((await scratch.output([inspector, '--cli', ...args, ...call])).text, /README\.md/)
  })
}

const proxy = await proxyWithToken(mcp_url, token)
for (const scenario of SCENARIOS) {
  await test(`conformance: ${scenario}`, async (t) => {
    const { status, text } = await scratch.output([suite, 'server', '--url', proxy.url, '--scenario', scenario])
    assert.equal(status, 0, text)
    t.diagnostic(/Passed: .*/.exec(text)?.[0])
  })
}
proxy.close()
host.kill()
await once(host, 'exit')
fs.rmSync(scratch.root, { recursive: true, force: true })
