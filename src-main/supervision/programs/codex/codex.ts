import os from 'node:os'
import path from 'node:path'
import { parse, stringify } from 'smol-toml'
import { z } from 'zod'
import type { Adapter } from '../adapter'
import { envOptions, stdioEntry } from '../client'
import { type Brief, chosenArgs } from '../launcher'
import { expanded, SERVER_NAME } from '../mcp-config'
import { readOwnSettings } from '../user-files'

const ownSchema = z.object({ mcp_servers: z.record(z.string(), z.unknown()).default({}) })
// Codex's default of 10 s is too short for a relay that has to start the host.
const STARTUP_TIMEOUT_S = 60

/** A profile is merged into the user's settings key by key. So their servers are turned off, and ours get free names. */
function profileOf(brief: Brief, home: string): string {
  const own = readOwnSettings(path.join(home, 'config.toml'), (text) => ownSchema.parse(parse(text)))
  const servers = new Map<string, unknown>(
    Object.keys(own?.mcp_servers ?? {}).map((name) => [name, { enabled: false }]),
  )
  const add = (name: string, server: unknown): void =>
    servers.has(name) ? add(`${name}_`, server) : void servers.set(name, server)
  const approval = brief.unattended ? { default_tools_approval_mode: 'approve' } : {}
  add(SERVER_NAME, { url: brief.url, bearer_token_env_var: 'SWARMDECK_TOKEN', ...approval })
  for (const [name, server] of brief.servers) {
    const { headers, ...entry } = expanded(server)
    if (name !== SERVER_NAME) add(name.replace(/[^\w-]/g, '_'), { ...entry, http_headers: headers })
  }
  return stringify({ mcp_servers: Object.fromEntries(servers) })
}

export const codex: Adapter = {
  name: 'codex',
  title: 'Codex',
  program: 'codex',
  install: 'npm install -g @openai/codex',
  waking: { by: 'paste' },
  setup: (relay) => ({
    file: '~/.codex/config.toml',
    config: stringify({
      mcp_servers: { [SERVER_NAME]: { ...stdioEntry(relay), startup_timeout_sec: STARTUP_TIMEOUT_S } },
    }),
    command: ['codex', 'mcp', 'add', SERVER_NAME, ...envOptions('--env', relay), '--', relay.command, ...relay.args],
  }),
  plan(brief) {
    const home = process.env.CODEX_HOME || path.join(os.homedir(), '.codex')
    const profile = `${SERVER_NAME}-${brief.launch}`
    // Under its shared background server, the agent's commands would be out of reach of a stop.
    const mode = brief.unattended ? ['exec', '--sandbox', 'workspace-write', '--skip-git-repo-check'] : ['--no-daemon']
    return {
      args: [...mode, '--profile', profile, ...chosenArgs(brief), '--', brief.prompt],
      files: { [path.join(home, `${profile}.config.toml`)]: profileOf(brief, home) },
    }
  },
}
