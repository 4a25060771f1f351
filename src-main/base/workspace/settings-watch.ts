import fs from 'node:fs'
import { BY_HOST } from '@shared/events'
import type { Log } from '../process/log'
import type { EventLog } from '../store/event-log'
import type { Settings } from './settings'

// One `stat`. Unlike a watch, it follows links, outlasts an editor's rename, and cannot run out.
const LOOK_MS = 500

/** Logs an event whenever `swarmdeck.yaml` changes on disk. Returns the function that stops watching. */
export function watchSettings(settings: Settings, events: EventLog, log: Log): () => void {
  let seen = settings.state()
  const look = (): void => {
    try {
      const { hash, awaits_trust: awaited } = seen
      seen = settings.state()
      if (seen.hash !== hash) events.append(BY_HOST, 'settings.changed', { hash: seen.hash })
      // A file that is removed before it was ever trusted holds up no land any more.
      if (awaited && seen.text === undefined && !seen.awaits_trust) settings.changed.emit()
    } catch (error) {
      log.error(`A change of ${seen.file} could not be noted.`, error)
    }
  }
  fs.watchFile(seen.file, { interval: LOOK_MS, persistent: false }, look)
  return () => fs.unwatchFile(seen.file, look)
}
