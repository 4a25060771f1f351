import type { HostInfo } from '@shared/api/host'
import type { SettingsState } from '@shared/api/settings'
import type { Foundation } from '../../../coordination/foundation'
import { missingNamesWarning } from '../../../coordination/missing-names'
import type { Handlers } from '../dispatcher'

export interface HostControl {
  info: HostInfo
  /** An address that opens the workbench in a browser, once. */
  uiUrl(): string
  /** Cancels every call, waits for rollbacks, and closes everything. Never rejects. */
  stop(): Promise<void>
}

interface Needs extends Foundation<'events' | 'pause' | 'settings' | 'workspace' | 'repositories'> {
  host: HostControl
}

export function hostHandlers({ host, events, pause, settings, workspace, repositories }: Needs): Handlers {
  const state = async (): Promise<SettingsState> => {
    const now = settings.state()
    return { ...now, warning: await missingNamesWarning(now.text ?? '', { workspace, repositories }) }
  }
  return {
    'host.info': () => host.info,
    'host.link': () => ({ ui_url: host.uiUrl() }),
    'host.stop': () => {
      // After this command has been answered, so that the shutdown does not cancel it.
      setImmediate(() => void host.stop())
    },
    'events.list': ({ after, limit }) => ({ events: events.after(after, limit), latest: events.latestSeq() }),
    'pause.get': () => ({ paused: pause.paused }),
    'pause.set': ({ paused }, { cause }) => {
      pause.set(paused, cause)
      return { paused }
    },
    'settings.state': state,
    'settings.trust': ({ hash }, { cause }) => {
      settings.trust(cause, hash)
      return state()
    },
  }
}
