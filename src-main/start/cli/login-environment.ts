import path from 'node:path'
import { dropAgentMarks } from '../../base/process/inheritance'
import { loginShellVariables } from '../../base/process/login-shell'
import { stateHome } from '../../base/workspace/state-folder'

/** `service` is the command line, started by whatever means. */
type Starter = 'desktop' | 'relay' | 'service'

function lacksLoginEnvironment(starter: Starter): boolean {
  if (process.platform === 'win32') return false
  // Codex and Gemini CLI give their MCP servers only a few variables, even in a terminal.
  if (starter === 'relay') return true
  if ((process.env.TERM ?? 'dumb') !== 'dumb') return false
  // cron and systemd name the user's shell. A caller that emptied the environment meant it so.
  return starter === 'desktop' || process.env.SHELL !== undefined
}

/** Gives this process, and so its agents and git, the login shell's environment, unless a terminal gave it that. */
export async function adoptLoginEnvironment(starter: Starter): Promise<void> {
  if (!lacksLoginEnvironment(starter)) return
  // Some profiles skip their work under an agent.
  dropAgentMarks(process.env)
  const home = stateHome()
  const own = { ...process.env }
  const { SWARMDECK_HOME: _elsewhere, ...login } = await loginShellVariables()
  // The desktop's values are the system's defaults. Any other starter's values were chosen, perhaps for this project.
  const [weaker, stronger] = starter === 'desktop' ? [own, login] : [login, own]
  const folders = [stronger.PATH, weaker.PATH].flatMap((list) => list?.split(path.delimiter) ?? [])
  Object.assign(process.env, weaker, stronger, { PATH: [...new Set(folders)].filter(Boolean).join(path.delimiter) })
  // The starter looks for the host in the state folder that it knows, which XDG_DATA_HOME would move.
  if (stateHome() !== home) process.env.SWARMDECK_HOME = home
}
