import { once } from 'node:events'
import os from 'node:os'
import { Failure } from '@shared/failure'
import versions from '../../../resources/setup/agent-versions.json'
import { within } from '../../base/async/waits'
import { spawnInGroup } from '../../base/process/spawn'

// Gemini CLI takes several seconds to start on a busy machine.
const TIMEOUT_MS = 20_000
const TESTED: Record<string, { package: string; version: string } | undefined> = versions

async function askVersion(file: string, timeoutMs: number): Promise<string | undefined> {
  const child = spawnInGroup(file, ['--version'], os.tmpdir())
  let output = ''
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(0, 1000)))
  child.stderr.resume()
  child.stdin.on('error', () => {}).end()
  const closed = once(child, 'close').catch(() => [])
  if (!(await within(closed, timeoutMs))) {
    if (child.pid && child.exitCode === null && process.platform !== 'win32') process.kill(-child.pid, 'SIGKILL')
    else child.kill()
    for (const stream of [child.stdout, child.stderr]) stream.destroy()
  }
  return child.exitCode === 0 ? /\d+\.\d+\.\d+(-[\w.]+)?/.exec(output)?.[0] : undefined
}

/** Describes a launcher's installed program, and fails if Swarmdeck was tested with another version of it. */
export async function requireTestedVersion(launcher: string, file: string, timeoutMs = TIMEOUT_MS): Promise<string> {
  const tested = TESTED[launcher]
  if (!tested) return file
  const installed = await askVersion(file, timeoutMs)
  if (installed === tested.version) return `${file} is ${installed}, the tested version`
  const found = installed ? `is ${installed}` : 'did not tell its version'
  throw new Failure('untested_version', `${file} ${found}. Swarmdeck was tested with ${tested.version}.`, {
    hint: `If its agents miss notices or do not wake, run "npm install -g ${tested.package}@${tested.version}".`,
  })
}
