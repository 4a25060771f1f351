import fs from 'node:fs'
import path from 'node:path'
import { vi } from 'vitest'
import type { LaunchRequest } from '@shared/launches'
import { TestAgent, type TestHost, testHost } from './host'
import { eventually, writeFiles, writePrograms } from './sandbox'

// Stands in for Claude Code. It notes how it was started and each line that it is sent. The test posts its hooks.
const STAND_IN = `
at="$HOME/$SWARMDECK_AGENT"
printf '%s\\n' "$@" > "$at.args"
echo "$SWARMDECK_TOKEN" >> "$at.tokens"
while IFS= read -r line; do
  case "$line" in
    exit) exit 0 ;;
    fail) exit 1 ;;
    ask) printf 'Delete the file? [y/N] ' ;;
    *) echo "$line" >> "$at.typed"; echo heard ;;
  esac
done`

/** A launched agent whose hooks, in Claude Code's format, come from the test. */
export class HookedAgent {
  name = ''
  dir = ''
  mcp!: TestAgent
  #starts = 0

  constructor(
    readonly host: TestHost,
    readonly launch: string,
  ) {}

  /** Waits until its program has started once more. */
  async started() {
    const count = ++this.#starts
    this.name = await eventually(async () => (await this.view()).agent)
    const token = await eventually(() => this.noted('tokens')[count - 1])
    this.dir = (await this.host.operator.request('sessions.get', { session: (await this.view()).session! })).worktree!
    await this.mcp?.client.close()
    this.mcp = new TestAgent(this.name, token)
    await this.mcp.connect(this.host.info.mcp_url)
    await this.hook('UserPromptSubmit')
    return this
  }

  noted(what: 'args' | 'tokens' | 'typed') {
    const file = path.join(process.env.HOME!, `${this.name}.${what}`)
    return fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n').slice(0, -1) : []
  }

  async view() {
    return (await this.host.operator.request('launches.list', {})).launches.find((one) => one.launch === this.launch)!
  }

  reaches(state: string) {
    return eventually(() => this.view().then((view) => view.state === state && view))
  }

  /** Resolves with the body of the reply, which is empty when the host has nothing to say. */
  async hook(
    event: string,
    fields: object = {},
    { channel = '', signal }: { channel?: string; signal?: AbortSignal } = {},
  ) {
    const response = await fetch(new URL(`/hooks/claude${channel && `/${channel}`}`, this.host.info.mcp_url), {
      method: 'POST',
      headers: { authorization: `Bearer ${this.mcp.token}`, 'content-type': 'application/json', connection: 'close' },
      body: JSON.stringify({ hook_event_name: event, session_id: 'conversation-1', ...fields }),
      signal,
    })
    return response.text()
  }

  editing(file: string) {
    return {
      tool_name: 'Edit',
      tool_input: { file_path: path.join(this.dir, file), old_string: 'old\n', new_string: 'new\n' },
    }
  }

  /** Writes the file as its own tool would, and reports that. */
  edit(file: string, content: string) {
    writeFiles(this.dir, { [file]: content })
    return this.hook('PostToolUse', this.editing(file))
  }

  run(command: string, more: object = {}) {
    return this.hook('PostToolUse', { tool_name: 'Bash', tool_input: { command }, ...more })
  }

  endTurn(words = 'Done.') {
    return this.hook('Stop', { last_assistant_message: words })
  }

  /** Resolves with the text that wakes it, or with an empty one if it is let go. */
  awaitWake() {
    return this.hook('Stop', {}, { channel: 'waiter' }).catch(() => '')
  }

  type(line: string) {
    return this.host.operator.request('terminals.type', { launch: this.launch, keys: `${line}\r` })
  }
}

/** A host that finds the stand-in as `claude`. */
export async function hookedHost(files: Record<string, string> = {}) {
  const host = await testHost({ files })
  const bin = path.join(host.box.root, 'bin')
  writePrograms(bin, { claude: STAND_IN })
  vi.stubEnv('PATH', `${bin}${path.delimiter}${process.env.PATH}`)
  const launch = async (more: Partial<LaunchRequest> = {}) => {
    const requests = [{ launcher: 'claude', task: 'Change row 3', ...more }]
    const [added] = await host.operator.request('launches.add', { requests })
    return new HookedAgent(host, added!.launch).started()
  }
  return Object.assign(host, { launch })
}
