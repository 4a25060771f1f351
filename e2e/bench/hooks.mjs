import { spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as pause } from 'node:timers/promises'
import { inRounds, percentile, report, spread } from './figures.mjs'
import { Operator } from './operator.mjs'
import { Rig, sourceFile } from './rig.mjs'

const FILE = sourceFile(0)
const USES_PER_ROUND = 5
const STARTS_WITHIN_MS = 20_000
// No agent program is run. This stands in for each, and the benchmark sends its hooks. A first run has no token.
const STAND_IN = `#!/bin/sh
[ -n "$SWARMDECK_TOKEN" ] || exit 0
echo "$SWARMDECK_TOKEN" > "$HOME/$SWARMDECK_AGENT.token"
exec cat
`

const claudeHook = (event, tool_name, tool_input) => ({
  hook_event_name: event,
  session_id: 's',
  tool_name,
  tool_input,
})
const pluginHook = (when, tool, args) => ({ type: `tool.execute.${when}`, properties: { sessionID: 's', tool, args } })
const bothPluginHooks = (tool, args) => ['before', 'after'].map((when) => pluginHook(when, tool, args))
const command = { command: 'true' }

/** By launcher: the hooks that each use of a tool fires, and for command hooks the file that holds the command. */
const PROGRAMS = {
  claude: {
    edit: (file_path) => ['PreToolUse', 'PostToolUse'].map((event) => claudeHook(event, 'Edit', { file_path })),
    shell: () => [claudeHook('PostToolUse', 'Bash', command)],
    read: (file_path) => [claudeHook('PostToolUse', 'Read', { file_path })],
  },
  codex: {
    config: (launch, rig) => path.join(rig.root, '.codex', `swarmdeck-${launch}.config.toml`),
    edit: (file) =>
      ['PreToolUse', 'PostToolUse'].map((event) =>
        claudeHook(event, 'apply_patch', { command: `*** Update File: ${file}` }),
      ),
    shell: () => [claudeHook('PostToolUse', 'Bash', command)],
  },
  gemini: {
    config: (launch, rig) => {
      const state = rig.env.SWARMDECK_HOME
      const ending = path.join(launch, '.gemini', 'settings.json')
      return path.join(
        state,
        fs.readdirSync(state, { recursive: true }).find((file) => file.endsWith(ending)),
      )
    },
    edit: (file_path) => ['BeforeTool', 'AfterTool'].map((event) => claudeHook(event, 'replace', { file_path })),
    shell: () => [claudeHook('AfterTool', 'run_shell_command', command)],
    read: (file_path) => [claudeHook('AfterTool', 'read_file', { file_path })],
  },
  opencode: {
    edit: (filePath) => bothPluginHooks('edit', { filePath }),
    shell: () => bothPluginHooks('bash', command),
    read: (filePath) => bothPluginHooks('read', { filePath }),
  },
}

function useStandIns(rig) {
  const bin = path.join(rig.root, 'bin')
  fs.mkdirSync(bin)
  for (const name of Object.keys(PROGRAMS)) fs.writeFileSync(path.join(bin, name), STAND_IN, { mode: 0o755 })
  const { HOME, XDG_CONFIG_HOME, SWARMDECK_HOME, DISPLAY, XAUTHORITY, PATH } = rig.env
  // With TERM, the host keeps this PATH and does not ask the login shell for one.
  rig.env = { HOME, XDG_CONFIG_HOME, SWARMDECK_HOME, DISPLAY, XAUTHORITY, TERM: 'xterm', PATH: `${bin}:${PATH}` }
}

/** Resolves to what the shell line printed, once it has exited. */
async function inShell(rig, line, input) {
  const child = spawn('sh', ['-c', line], { env: rig.env, stdio: ['pipe', 'pipe', 'inherit'] })
  const closed = new Promise((resolve) => child.on('close', resolve))
  child.stdin.end(input)
  const output = await text(child.stdout)
  if ((await closed) !== 0) throw new Error(`${line} failed.`)
  return output
}

async function launched(rig, operator, launcher) {
  const [{ launch }] = await operator.request('launches.add', { requests: [{ launcher, task: 'Change a value' }] })
  const view = async () => (await operator.request('launches.list')).launches.find((one) => one.launch === launch)
  for (const deadline = Date.now() + STARTS_WITHIN_MS; Date.now() < deadline; await pause(50)) {
    const { agent, session } = await view()
    const noted = path.join(rig.root, `${agent}.token`)
    const token = fs.existsSync(noted) && fs.readFileSync(noted, 'utf8').trim()
    if (token) return { launch, token, dir: (await operator.request('sessions.get', { session })).worktree }
  }
  throw new Error(`The stand-in for ${launcher} did not start: ${(await view()).evidence}`)
}

/** Sends a hook as the program would: by the command in its launch's settings, or else over HTTP. */
function senderFor(rig, launcher, { launch, token }, origin) {
  const config = PROGRAMS[launcher].config?.(launch, rig)
  if (config) {
    const line = JSON.parse(/command"?(?: =|:) (".*hook\.(?:js|curl).*")/.exec(fs.readFileSync(config, 'utf8'))[1])
    return (body) => inShell(rig, line, body)
  }
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
  return async (body) => (await fetch(new URL(`/hooks/${launcher}`, origin), { method: 'POST', headers, body })).text()
}

async function medianMs(work) {
  const times = []
  for (let use = 0; use < USES_PER_ROUND; use++) {
    const began = performance.now()
    await work()
    times.push(performance.now() - began)
  }
  return percentile(times, 0.5)
}

/** One measure for each of a program's tools. It first makes sure that the hooks tell of the other agent's edit. */
async function measuresOf(rig, operator, origin, launcher) {
  const started = await launched(rig, operator, launcher)
  const send = senderFor(rig, launcher, started, origin)
  const file = path.join(started.dir, FILE)
  let edits = 0
  const call = async (tool) => {
    const hooks = PROGRAMS[launcher][tool](file).map((hook) => JSON.stringify(hook))
    const after = hooks.pop()
    for (const before of hooks) await send(before)
    if (tool === 'edit') fs.appendFileSync(file, `// edit ${++edits} of ${launcher}\n`)
    return send(after)
  }
  if (!(await call('edit')).includes(FILE)) throw new Error(`${launcher} was not told of the other agent's edit.`)
  const tools = ['edit', 'shell', 'read'].filter((tool) => PROGRAMS[launcher][tool])
  return tools.map((tool) => [`${launcher}, ${tool}`, () => medianMs(() => call(tool))])
}

export async function hooks({ rounds, surfaces }) {
  for (const surface of surfaces) {
    await Rig.during(async (rig) => {
      useStandIns(rig)
      const host = await rig.host(rig.repo('served', 208), surface)
      const [other] = await host.agents(1)
      const { worktree } = await other.call('task_start', { task: 'Add a remark', paths: [FILE], worktree: true })
      fs.appendFileSync(path.join(worktree, FILE), '// edited\n')
      const { ui_url, mcp_url } = await host.cli('link')
      const operator = await new Operator().connect(ui_url)
      rig.atEnd(() => operator.close())

      const measures = { 'an empty Node process': () => medianMs(() => inShell(rig, `'${process.execPath}' -e ''`)) }
      for (const launcher of Object.keys(PROGRAMS))
        Object.assign(measures, Object.fromEntries(await measuresOf(rig, operator, mcp_url, launcher)))
      const times = Object.entries(await inRounds(rounds, measures))

      // A hook that the host cannot read is answered quickly, and leaves a note.
      const notes = (await operator.request('launches.list')).launches.flatMap((launch) => launch.notes ?? [])
      if (notes.length > 0) throw new Error(notes.join('\n'))
      const figures = Object.fromEntries(times.map(([name, values]) => [name, spread(values, ' ms')]))
      report(`What hooks add to one of an agent's own tool calls, ${surface}`, figures)
    })
  }
}
