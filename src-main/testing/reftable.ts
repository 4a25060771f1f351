import { execFileSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { vi } from 'vitest'

const INSTALLED = path.resolve(import.meta.dirname, '../../.cache/git/bin')

/** Has this test's repositories keep their refs in reftable, if the git that `npm test` installed or the PATH's can. */
export function preferReftable() {
  if (fs.existsSync(INSTALLED)) vi.stubEnv('PATH', `${INSTALLED}${path.delimiter}${process.env.PATH}`)
  vi.stubEnv('GIT_DEFAULT_REF_FORMAT', 'reftable')
  const minor = Number(/ 2\.(\d+)/.exec(execFileSync('git', ['version'], { encoding: 'utf8' }))?.[1] ?? Infinity)
  return minor >= 45
}
