// Real MCP clients against the built host: `npm run test:clients -- [FOLDER]`. The packages go into FOLDER, and stay.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { test } from 'node:test'
import { ensureBuilt, ensureDependencies } from '../../resources/setup/project.mjs'
import { fail, say, succeeds } from '../../resources/setup/run.mjs'
import { proxyWithToken, SCENARIOS } from './conformance.mjs'
import { HANDSHAKES } from './handshakes.mjs'
import { CLI, Scratch } from './scratch.mjs'

const PACKAGES = [
  '@anthropic-ai/claude-code',
  '@openai/codex',
  '@google/gemini-cli',
  'opencode-ai',
  '@modelcontextprotocol/inspector',
  '@modelcontextprotocol/conformance',
]
// Stands in for a client, so that a launch's prompt never reaches a real one. It tells how it was started, and waits.
const STAND_IN = `#!/usr/bin/env node
console.log(JSON.stringify({ args: process.argv.slice(2, -1).filter((arg) => arg !== '--'), cwd: process.cwd(), env: process.env }))
process.stdin.resume()`

if (Number.parseInt(process.versions.node) < 22) fail('the Inspector and the conformance suite need Node 22 or later')
ensureDependencies()
ensureBuilt()
const packages = path.resolve(process.argv[2] ?? path.join(os.homedir(), '.cache', 'swarmdeck-clients'))
const manifestOf = (name) => path.join(packages, 'node_modules', name, 'package.json')
const missing = PACKAGES.filter((name) => !fs.existsSync(manifestOf(name)))
if (missing.length > 0 && !succeeds('npm', ['install', '--prefix', packages, ...missing])) fail('npm install failed')
for (const name of PACKAGES) say(`${name} ${JSON.parse(fs.readFileSync(manifestOf(name), 'utf8')).version}`)

const scratch = new Scratch(packages)
const standIns = path.join(scratch.root, 'stand-ins')
for (const name of Object.keys(HANDSHAKES)) scratch.write(path.join(standIns, name), STAND_IN, 0o755)
const withStandIns = { env: { ...scratch.env, PATH: `${standIns}${path.delimiter}${scratch.env.PATH}` } }
const firstLine = async (child) => JSON.parse((await once(createInterface(child.stdout), 'line'))[0])

const host = scratch.start([process.execPath, CLI, 'serve', '--json'], { ...withStandIns, timeout: 0 })
const { mcp_url } = await firstLine(host)
const connected = () => scratch.cli('agent', 'list').filter(({ client }) => client !== undefined)

for (const [name, handshake] of Object.entries(HANDSHAKES)) {
  await test(`${name} connects with the set-up of "swarmdeck connect"`, async (t) => {
    const { command, file, config } = scratch.cli('connect', name)
    if (command) scratch.run(['sh', '-c', command])
    else scratch.write(file, config)
    const before = connected().length
    t.diagnostic(await handshake(scratch, { args: [], cwd: scratch.workspace, env: scratch.env }))
    assert.ok(connected().length > before, 'the host saw no new agent')
  })

  await test(`${name} connects with the config of a launch`, async (t) => {
    const run = scratch.start([process.execPath, CLI, 'run', name, '--task', 'Nothing'], withStandIns)
    const exited = once(run, 'exit')
    try {
      const launch = await firstLine(run)
      t.diagnostic(await handshake(scratch, { ...launch, env: { ...launch.env, PATH: scratch.env.PATH } }))
      const agent = connected().find((one) => one.name === launch.env.SWARMDECK_AGENT)
      assert.ok(agent, "the host did not see the launch's agent")
      t.diagnostic(`as ${agent.client}`)
    } finally {
      run.stdin.end()
      await exited
    }
  })
}

const [{ token }] = scratch.cli('agent', 'add', 'checker')
scratch.write('inspector.json', scratch.cli('connect', 'claude').config)
const WAYS = {
  HTTP: [mcp_url, '--transport', 'http', '--header', `Authorization: Bearer ${token}`],
  'the relay': ['--config', 'inspector.json', '--server', 'swarmdeck'],
}
for (const [way, args] of Object.entries(WAYS)) {
  await test(`the Inspector calls a tool over ${way}`, async () => {
    const call = ['--method', 'tools/call', '--tool-name', 'list_files']
    assert.match((await scratch.output(['mcp-inspector', '--cli', ...args, ...call])).text, /README\.md/)
  })
}

const proxy = await proxyWithToken(mcp_url, token)
for (const scenario of SCENARIOS) {
  await test(`conformance: ${scenario}`, async (t) => {
    const { status, text } = await scratch.output(['conformance', 'server', '--url', proxy.url, '--scenario', scenario])
    assert.equal(status, 0, text)
    t.diagnostic(/Passed: .*/.exec(text)?.[0])
  })
}
proxy.close()
host.kill()
await once(host, 'exit')
fs.rmSync(scratch.root, { recursive: true, force: true })
