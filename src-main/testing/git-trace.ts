import fs from 'node:fs'
import path from 'node:path'
import { vi } from 'vitest'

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
