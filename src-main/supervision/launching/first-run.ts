import { unlessAborted } from '../../base/async/waits'
import type { Call } from '../../base/calls/call'
import type { Program } from '../../base/process/program'
import type { Launcher } from '../programs/launcher'

const TIMEOUT_MS = 60_000

const underWay = new WeakMap<Launcher, Promise<unknown>>()

/** Lets a program create its own files before any launch of it starts. If that fails, the launch will show why. */
export async function awaitFirstRun(launcher: Launcher, program: Program, call: Call): Promise<void> {
  for (let other = underWay.get(launcher); other; other = underWay.get(launcher))
    await unlessAborted(other, call.signal)
  const args = launcher.firstRun?.()
  if (!args) return
  const run = call.run('.', { ...program, command: [...program.command, ...args], timeoutMs: TIMEOUT_MS })
  const ended = Promise.allSettled([run]).then(() => underWay.delete(launcher))
  underWay.set(launcher, ended)
  await run
}
