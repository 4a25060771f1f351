import fs from 'node:fs'
import { HOST } from '@shared/events'
import type { Core } from './core'
import type { Part } from './part'

// One `stat`. Unlike a watch, it follows links, outlasts an editor's rename, and cannot run out.
const LOOK_MS = 500

/** Lets the operator read and trust `swarmdeck.yaml`, and says when the file has changed. */
export function wireSettings({ settings, events, log }: Core): Part {
  let seen = settings.state()
  const look = (): void => {
    try {
      const { hash } = seen
      seen = settings.state()
      if (seen.hash !== hash) events.append({ actor: HOST }, 'settings.changed', { hash: seen.hash })
    } catch (error) {
      log.error(`A change of ${seen.file} could not be noted.`, error)
    }
  }
  return {
    handlers: {
      'settings.state': () => settings.state(),
      'settings.trust': ({ hash }, { cause }) => {
        settings.trust(cause, hash)
        return settings.state()
      },
    },
    start: () => void fs.watchFile(seen.file, { interval: LOOK_MS, persistent: false }, look),
    close: () => fs.unwatchFile(seen.file, look),
  }
}
