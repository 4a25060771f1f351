import fs from 'node:fs'
import { HOST } from '@shared/events'
import type { SettingsState } from '@shared/settings'
import { missingNamesWarning } from '../coordination/missing-names'
import type { Core } from './core'
import type { Part } from './part'

// One `stat`. Unlike a watch, it follows links, outlasts an editor's rename, and cannot run out.
const LOOK_MS = 500

/** Lets the operator read and trust `swarmdeck.yaml`, and says when the file has changed. */
export function wireSettings({ settings, workspace, repositories, events, log }: Core): Part {
  let seen = settings.state()
  const look = (): void => {
    try {
      const { hash, awaits_trust: awaited } = seen
      seen = settings.state()
      if (seen.hash !== hash) events.append({ actor: HOST }, 'settings.changed', { hash: seen.hash })
      // A file that is removed before it was ever trusted holds up no land any more.
      if (awaited && seen.text === undefined && !seen.awaits_trust) settings.changed.emit()
    } catch (error) {
      log.error(`A change of ${seen.file} could not be noted.`, error)
    }
  }
  const state = async (): Promise<SettingsState> => {
    const now = settings.state()
    return { ...now, warning: await missingNamesWarning(now.text ?? '', { workspace, repositories }) }
  }
  return {
    handlers: {
      'settings.state': state,
      'settings.trust': ({ hash }, { cause }) => {
        settings.trust(cause, hash)
        return state()
      },
    },
    start: () => void fs.watchFile(seen.file, { interval: LOOK_MS, persistent: false }, look),
    close: () => fs.unwatchFile(seen.file, look),
  }
}
