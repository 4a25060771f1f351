import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process'
import spawn from 'cross-spawn'
import { Failure } from '@shared/failure'
import { holdsSecret } from '@shared/token-shape'
import { dropAgentMarks, exemptLoopback } from './inheritance'
import { pastShim } from './windows-commands'

/** The address of the database that machines share, which may hold the operator's password. */
export const DATABASE_VARIABLE = 'SWARMDECK_DATABASE_URL'

/** What no child may inherit: that secret, and what would point git at another repository or turn Electron apps into Node. */
const WITHHELD = [
  DATABASE_VARIABLE,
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

const forgeVariables = new Set<string>()

/** Keeps the variables that hold a forge's token from children, and any other variable with a known secret in it. */
export function withholdVariables(names: readonly string[]): void {
  for (const name of names) forgeVariables.add(name)
}

/** The variables that are withheld for a forge's sake, with the host's values. */
export function secretVariables(): Environment {
  if (forgeVariables.size === 0) return {}
  const copies = Object.keys(process.env).filter((name) => holdsSecret(process.env[name] ?? ''))
  return Object.fromEntries([...forgeVariables, ...copies].map((name) => [name, process.env[name]]))
}

/** The host's environment as a child gets it. An `undefined` in `overrides` removes that variable. */
export function childEnvironment(overrides: Environment = {}): Environment {
  const env: Environment = { ...process.env, GIT_TERMINAL_PROMPT: '0', [STARTED_BY_HOST]: '1' }
  for (const name of [...WITHHELD, ...Object.keys(secretVariables())]) delete env[name]
  dropAgentMarks(env)
  exemptLoopback(env)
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
  const [file = program, ...rest] = pastShim([program, ...args])
  const child = spawn(file, rest, { cwd, env: childEnvironment(overrides), detached, windowsHide: true })
  if (hasPipes(child)) return child
  // Node reports this case as a later event, which would end the host if nobody listened.
  child.on('error', () => {})
  throw new Failure('cannot_start', `${program} could not be started: too many files are open.`)
}

function hasPipes(child: ChildProcess): child is ChildProcessWithoutNullStreams {
  return Boolean(child.stdin && child.stdout && child.stderr)
}
