import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import spawn from 'cross-spawn'

/** What no child may inherit: they would point git at another repository, or turn Electron apps into Node. */
const WITHHELD = [
  'ELECTRON_RUN_AS_NODE',
  'GIT_DIR',
  'GIT_WORK_TREE',
  'GIT_INDEX_FILE',
  'GIT_COMMON_DIR',
  'GIT_OBJECT_DIRECTORY',
  'GIT_NAMESPACE',
  'GIT_PREFIX',
]

/** Set in every child, so that operator commands can refuse to run under an agent or a tool. */
export const STARTED_BY_HOST = 'SWARMDECK_CHILD'

export type Environment = Record<string, string | undefined>

/** The host's environment as a child gets it. An `undefined` in `overrides` removes that variable. */
export function childEnvironment(overrides: Environment = {}): Environment {
  const env: Environment = { ...process.env, GIT_TERMINAL_PROMPT: '0', [STARTED_BY_HOST]: '1' }
  for (const name of WITHHELD) delete env[name]
  return Object.assign(env, overrides)
}

/** Starts a program in a process group of its own, with no shell and no terminal. */
export function spawnInGroup(
  program: string,
  args: readonly string[],
  cwd: string,
  overrides?: Environment,
): ChildProcessWithoutNullStreams {
  const detached = process.platform !== 'win32'
  return spawn(program, args, { cwd, env: childEnvironment(overrides), detached, windowsHide: true })
}
