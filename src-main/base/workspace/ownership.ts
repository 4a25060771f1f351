import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Failure } from '@shared/failure'
import { lockFile } from '../store/database-file'
import { addressFile, lastPlaceOf, liveAddress } from './state-folder'

// An owner with no address is starting, stopping, or there for one command. That is usually over in a second.
const PATIENCE_MS = 30_000
const LOOK_MS = 50

/** Makes this process the one owner of a state folder. Returns the function that gives it up. */
export async function takeOwnership(root: string, stateDir: string): Promise<() => void> {
  for (const began = performance.now(); performance.now() - began < PATIENCE_MS; await sleep(LOOK_MS)) {
    const release = lockFile(path.join(stateDir, 'host.lock'))
    if (release) {
      addressFile.remove(stateDir)
      return release
    }
    const address = liveAddress(stateDir)
    if (!address) continue
    const formerRoot = lastPlaceOf(stateDir)?.root ?? root
    if (formerRoot !== root) {
      const message = `The host of ${formerRoot} still runs, although that folder has moved to ${root}.`
      throw new Failure('host_running', message, { hint: 'End it with "swarmdeck stop", and start again.' })
    }
    const hint =
      '"swarmdeck" opens its window, "swarmdeck link" gives an address for a browser, and "swarmdeck stop" ends it.'
    const where = `at ${address.origin} (process ${address.pid})`
    throw new Failure('host_running', `A host already serves ${root}, ${where}.`, { hint })
  }
  const busy = `Another Swarmdeck process holds ${root}, and is still starting, stopping or running a command.`
  throw new Failure('host_busy', busy, { hint: 'Try again when it has finished.' })
}
