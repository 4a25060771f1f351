import fs from 'node:fs'
import path from 'node:path'
import type { Agents } from '../../base/agents/agents'
import { unlessAborted } from '../../base/async/waits'
import type { Call } from '../../base/calls/call'
import type { Program } from '../../base/process/program'
import { worktreeEnvironment } from '../../projects/worktrees/ports'
import type { Workplace, Workplaces } from '../../projects/worktrees/workplaces'
import type { Brief, Launcher, Plan } from '../programs/launcher'
import { briefOf, type BriefParts } from './brief'
import { findProgram } from './find-program'
import { awaitFirstRun } from './first-run'
import type { LaunchTable } from './launch-table'
import { launcherNamed } from './launchers'
import { linkTo } from './link'

export interface PreparationParts extends BriefParts {
  root: string
  agents: Agents
  table: LaunchTable
  workplaces: Workplaces
}

function carryOut({ folders = [], files = {}, links = {} }: Plan): void {
  for (const folder of folders) fs.mkdirSync(folder, { recursive: true })
  for (const [file, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 })
    fs.writeFileSync(file, content, { mode: 0o600 })
  }
  for (const [link, target] of Object.entries(links)) linkTo(target, link)
}

/** All that one launch's program needs: an agent, a session, a worktree and its MCP config. */
export class Preparation {
  workplace: Workplace | undefined
  launcher: Launcher | undefined
  brief: Brief | undefined
  plan: Plan | undefined
  readonly #id: string
  readonly #parts: PreparationParts

  constructor(id: string, parts: PreparationParts) {
    this.#id = id
    this.#parts = parts
  }

  /** Whether or not this succeeds, `clear` must follow. */
  async make(call: Call): Promise<Program> {
    const { root, agents, settings, table, workplaces, mcpUrl } = this.#parts
    const launch = table.get(this.#id)
    const launcher = (this.launcher = launcherNamed(launch.launcher, settings.current()))
    const { file, searchPath } = await findProgram(launcher, root)
    const { name: agent, token } = agents.enrol({ name: launch.agent, client: launcher.name }, call.cause)
    table.change(this.#id, { agent })

    const { task, task_key: taskKey, task_id: taskId, projects, resumption, takes_up } = launch
    const earlier = { session: takes_up, dir: resumption && launch.worktree }
    this.workplace =
      resumption && !resumption.isRemade
        ? workplaces.reopen(launch.worktree, agent)
        : await workplaces.open({ agent, task, taskKey, taskId, projects }, call.cause, earlier)
    const { session, dir, ready, port, repositories } = this.workplace
    table.change(this.#id, {
      session,
      worktree: dir,
      evidence: 'Waits for the set-up command of its worktree',
      at: Date.now(),
    })
    await unlessAborted(ready, call.signal)

    await awaitFirstRun(launcher, { command: [file], cwd: dir, env: { PATH: searchPath } }, call)

    const brief = (this.brief = briefOf(launch, token, this.workplace, this.#parts))
    const { folder, hooks } = brief
    const plan = (this.plan = launcher.plan(brief))
    table.change(this.#id, { files: [folder, ...Object.keys(plan.files ?? {})], notes: plan.notes })
    carryOut({ ...plan, files: { ...plan.files, ...hooks.files } })
    const ours = { SWARMDECK_URL: mcpUrl, SWARMDECK_TOKEN: token, SWARMDECK_AGENT: agent, SWARMDECK_SESSION: session }
    const [checkout = root] = repositories.length === 1 ? repositories : []
    const env = { PATH: searchPath, PWD: dir, ...plan.env, ...worktreeEnvironment(checkout, port), ...ours }
    return { command: [file, ...plan.args], cwd: dir, env }
  }

  /**
   * Also clears up after a launch of an earlier host. With `keep`, its session and worktree stay for a resume, if the
   * session is still live. Resolves with whether they did.
   */
  async clear(keep: boolean): Promise<boolean> {
    const { table, agents, workplaces } = this.#parts
    const { agent, worktree, files = [] } = table.get(this.#id)
    if (agent === undefined) return false
    const isKept = keep && workplaces.setAside(worktree, agent)
    if (isKept) agents.suspend(agent)
    else agents.signOut(agent)
    for (const file of files) fs.rmSync(file, { recursive: true, force: true })
    if (!isKept) await (this.workplace?.leave() ?? workplaces.giveUp(worktree, agent))
    return isKept
  }
}
