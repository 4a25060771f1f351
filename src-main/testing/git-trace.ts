import { type ChildProcess, execFileSync } from 'node:child_process'
import diagnostics from 'node:diagnostics_channel'
import fs from 'node:fs'
import path from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { writePrograms } from './sandbox'

// The watcher looks at a checkout whenever its files change, at moments that no test controls.
const WATCHER_VERBS = new Set(['status', 'check-ignore', 'ls-files'])

/** Returns a function that lists the verb of each git started from now on, but for those that the watcher uses. */
export function traceGit({ root }: { root: string }) {
  const trace = path.join(root, 'trace')
  fs.writeFileSync(trace, '')
  vi.stubEnv('GIT_TRACE', trace)
  const verbs = () => fs.readFileSync(trace, 'utf8').match(/(?<=built-in: git )\S+/g) ?? []
  return () => verbs().filter((verb) => !WATCHER_VERBS.has(verb))
}

/** Returns a function that lists the arguments of each git that the host starts from now on, without its settings. */
export function gitCommandsFromNow() {
  const children: ChildProcess[] = []
  const note = (message: unknown) => children.push((message as { process: ChildProcess }).process)
  diagnostics.subscribe('child_process', note)
  onTestFinished(() => void diagnostics.unsubscribe('child_process', note))
  return () => children.map(({ spawnargs }) => spawnargs.slice(spawnargs.lastIndexOf('-c') + 2))
}

/** Whether a git command looks at every file of its checkout. */
export function readsEveryFile(command: string[]) {
  return command[0] === 'status' ? !command.includes('--') : command.includes('--all') || command.includes('--refresh')
}

/** From now on, a shell `script` runs in git's folder just before each git whose command matches the `pattern` of a shell. */
export function beforeGit({ root }: { root: string }, pattern: string, script: string) {
  const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim()
  const git = `case "$*" in ${pattern}) ${script} ;; esac\nexec "${real}" "$@"`
  vi.stubEnv('PATH', `${writePrograms(path.join(root, 'before-git'), { git })}${path.delimiter}${process.env.PATH}`)
}
