// A launcher for tests. The words of its prompt's first line are what it does, in order; other words are passed over.
import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { createInterface } from 'node:readline/promises'

const { HOME, SWARMDECK_AGENT, SWARMDECK_MCP_CONFIG } = process.env
const prompt = process.argv[2]
const config = JSON.parse(fs.readFileSync(SWARMDECK_MCP_CONFIG, 'utf8')).mcpServers

let connected
async function connect() {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js')
  const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js')
  const { url, headers } = config.swarmdeck
  const client = new Client({ name: 'scripted-agent', version: '1' })
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }))
  return client
}
const client = () => (connected ??= connect())
const call = async (name, args = {}) => (await (await client()).callTool({ name, arguments: args })).structuredContent

function leave(name, value) {
  const file = path.join(HOME, `${SWARMDECK_AGENT}.${name}.json`)
  fs.writeFileSync(`${file}.new`, JSON.stringify(value))
  fs.renameSync(`${file}.new`, file)
}

const STEPS = {
  async note() {
    const tools = (await (await client()).listTools()).tools.map(({ name }) => name)
    leave('note', { args: process.argv.slice(2), cwd: process.cwd(), env: process.env, config, tools })
  },
  edit: () => fs.writeFileSync('draft.txt', 'half done\n'),
  async ask() {
    const lines = createInterface(process.stdin, process.stdout)
    fs.writeFileSync('greeting.txt', `${await lines.question('What shall the greeting say? ')}\n`)
    lines.close()
  },
  land: async () => console.log((await call('commit_and_land', { message: 'Add a greeting', done: true })).status),
  begin: async () => leave('note', await call('task_start', { task: 'In words of my own', worktree: true })),
  end: () => call('task_end'),
  pause: () => call('automation_pause_self'),
  hang() {
    const stray = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' })
    leave('pids', [process.pid, stray.pid])
    return new Promise(() => {})
  },
  fail: () => process.exit(3),
}

console.log(`\x1b[32mWorking on\x1b[0m ${prompt}`)
for (const word of prompt.split('\n')[0].split(' ')) if (Object.hasOwn(STEPS, word)) await STEPS[word]()
process.exit(0)
