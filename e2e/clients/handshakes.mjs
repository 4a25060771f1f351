// Has each client connect and say so. None is ever given a prompt. `args` are those of a launch, less its prompt.
import assert from 'node:assert/strict'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'

async function claude(scratch, { args, ...place }) {
  const streams = ['--print', '--verbose', '--input-format', 'stream-json', '--output-format', 'stream-json']
  const ask = { type: 'control_request', request_id: 'status', request: { subtype: 'mcp_status' } }
  const server = await scratch.converse(['claude', ...args, ...streams], place, ask, async (message, send) => {
    if (message.type !== 'control_response') return undefined
    const ours = message.response.response.mcpServers.find(({ name }) => name === 'swarmdeck')
    return ours && ours.status !== 'pending' ? ours : sleep(200).then(() => send(ask))
  })
  assert.equal(server.status, 'connected', JSON.stringify(server))
  return `${server.tools.length} tools`
}

/** Its app server takes no profile. So Codex reads the profile in a listing, and connects with a copy as its settings. */
async function codex(scratch, { args, cwd, env }) {
  let home = path.join(env.HOME, '.codex')
  if (args.includes('--profile')) {
    const profile = args[args.indexOf('--profile') + 1]
    const { status, text } = await scratch.output(['codex', '--profile', profile, 'mcp', 'list'], { cwd, env })
    assert.ok(status === 0 && text.includes(env.SWARMDECK_URL), text)
    const layer = fs.readFileSync(path.join(home, `${profile}.config.toml`), 'utf8')
    home = path.join(scratch.root, 'codex-copy')
    scratch.write(path.join(home, 'config.toml'), layer.replaceAll('enabled = false', '$&\ncommand = "true"'))
  }
  const hello = { id: 1, method: 'initialize', params: { clientInfo: { name: 'check', version: '1' } } }
  const place = { cwd, env: { ...env, CODEX_HOME: home } }
  const answer = await scratch.converse(['codex', 'app-server'], place, hello, (message, send) => {
    if (message.id !== 1) return message.id === 2 ? message : undefined
    send({ method: 'initialized' })
    return send({ id: 2, method: 'mcpServerStatus/list', params: {} })
  })
  const tools = answer.result?.data.flatMap((server) => Object.keys(server.tools)) ?? []
  assert.ok(tools.includes('task_start'), JSON.stringify(answer))
  return `${tools.length} tools`
}

function listing(program) {
  return async (scratch, { cwd, env }) => {
    const { text } = await scratch.output([program, 'mcp', 'list'], { cwd, env })
    assert.match(stripVTControlCharacters(text), /swarmdeck.*\bconnected/i)
    return 'connected'
  }
}

export const HANDSHAKES = { claude, codex, gemini: listing('gemini'), opencode: listing('opencode') }
