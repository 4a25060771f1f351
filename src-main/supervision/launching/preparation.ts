import fs from 'node:fs'
import path from 'node:path'
import type { Agents } from '../../base/agents/agents'
import { unlessAborted } from '../../base/async/waits'
import type { Call } from '../../base/calls/call'
import type { Program } from '../../base/process/program'
import type { Settings } from '../../base/workspace/settings'
import type { Workplace, Workplaces } from '../../projects/worktrees/workplaces'
import type { Plan } from './clients/client'
import { findProgram } from './find-program'
import type { LaunchTable } from './launch-table'
import { launcherNamed } from './launchers'
import type { McpServers } from './mcp-servers'

export interface PreparationParts {
  root: string
  stateDir: string
  agents: Agents
  settings: Settings
  table: LaunchTable
  servers: McpServers
  mcpUrl: string
  workplaces: Workplaces
}

function carryOut({ files = {}, links = {} }: Plan): void {
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 })
    fs.writeFileSync(file, content, { mode: 0o600 })
  }
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, link)
}

/** All that one launch's program needs: an agent, a session, a worktree and its MCP config. */
export class Preparation {
  workplace: Workplace | undefined
  readonly #id: string
  readonly #parts: PreparationParts

  constructor(id: string, parts: PreparationParts) {
    this.#id = id
    this.#parts = parts
  }

  /** Whether or not this succeeds, `clear` must follow. */
  async make(call: Call): Promise<Program> {
    const { root, stateDir, agents, settings, table, servers, workplaces, mcpUrl: url } = this.#parts
    const launch = table.get(this.#id)
    const launcher = launcherNamed(launch.launcher, settings.current())
    const { file, searchPath } = await findProgram(launcher, root)
    const { name: agent, token } = agents.enrol({ name: launch.agent, client: launcher.name }, call.cause)
    table.change(this.#id, { agent })

    const { task, task_key: taskKey, projects } = launch
    this.workplace = await workplaces.open({ agent, task, taskKey, projects }, call.cause)
    const { session, dir, ready } = this.workplace
    table.change(this.#id, { session, evidence: 'Waits for the set-up command of its worktree', at: Date.now() })
    await unlessAborted(ready, call.signal)

    const folder = path.join(stateDir, 'launches', this.#id)
    const unattended = launch.origin === 'automation'
    const brief = { launch: this.#id, task, unattended, url, token, folder, servers: servers.trusted() }
    const plan = launcher.plan(brief)
    table.change(this.#id, { files: [folder, ...Object.keys(plan.files ?? {})] })
    carryOut(plan)
    const ours = { SWARMDECK_URL: url, SWARMDECK_TOKEN: token, SWARMDECK_AGENT: agent, SWARMDECK_SESSION: session }
    return { command: [file, ...plan.args], cwd: dir, env: { PATH: searchPath, PWD: dir, ...plan.env, ...ours } }
  }

  /** Also clears up after a launch of an earlier host. */
  async clear(): Promise<void> {
    const { agent, files = [] } = this.#parts.table.get(this.#id)
    if (agent !== undefined) this.#parts.agents.signOut(agent)
    for (const file of files) fs.rmSync(file, { recursive: true, force: true })
    await this.workplace?.leave()
  }
}
