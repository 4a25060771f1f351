import type { HostInfo } from '@shared/api/host'
import type { Foundation } from '../../../coordination/foundation'
import type { Handlers } from '../dispatcher'

export interface HostControl {
  info: HostInfo
  /** An address that opens the workbench in a browser, once. */
  uiUrl(): string
  /** Cancels every call, waits for rollbacks, and closes everything. Never rejects. */
  stop(): Promise<void>
}

interface Needs extends Foundation<'events' | 'pause'> {
  host: HostControl
}

export function hostHandlers({ host, events, pause }: Needs): Handlers {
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
  }
}
