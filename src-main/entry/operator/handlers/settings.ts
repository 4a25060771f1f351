import type { SettingsState } from '@shared/api/settings'
import { attempt, Failure } from '@shared/failure'
import { parseSettings } from '../../../base/workspace/settings-file'
import type { Foundation } from '../../../coordination/foundation'
import type { LastTargets } from '../../../coordination/last-targets'
import { missingNamesWarning } from '../../../coordination/missing-names'
import type { Targets } from '../../../coordination/targets'
import { proposeSettings } from '../../../projects/init/proposal'
import type { SettingsTrials } from '../../../projects/init/trial'
import type { Feeds, Handlers } from '../dispatcher'

interface Needs extends Foundation<'settings' | 'workspace' | 'repositories'> {
  targets: Targets
  lastTargets: LastTargets
}

export function settingsHandlers({ settings, workspace, repositories, targets, lastTargets }: Needs): Handlers {
  const warningOn = (text = ''): Promise<string | undefined> => missingNamesWarning(text, { workspace, repositories })
  const state = async (): Promise<SettingsState> => {
    const now = settings.state()
    return { ...now, warning: await warningOn(now.text) }
  }
  return {
    'settings.state': state,
    'settings.trust': ({ hash }, { cause }) => {
      settings.trust(cause, hash)
      return state()
    },
    'settings.propose': () => proposeSettings(targets),
    'settings.check': async ({ text }) => {
      const values = attempt(() => parseSettings(Buffer.from(text)))
      return values instanceof Failure ? { error: values.info() } : { warning: await warningOn(text) }
    },
    'settings.save': ({ text, hash }, { cause }) => {
      settings.save(cause, text, hash)
      return state()
    },
    'targets.list': () => lastTargets.list(),
    'targets.seen': () => lastTargets.markSeen(),
  }
}

export function settingsFeeds(trials: SettingsTrials): Feeds {
  return {
    'settings.trial': ({ text }, watcher) => void trials.run(text, watcher.signal, (state) => watcher.push(state)),
  }
}
