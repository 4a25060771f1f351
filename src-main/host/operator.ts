import type { HostInfo } from '@shared/api/host'
import { liveFeeds } from '../entry/operator/feeds'
import { callHandlers } from '../entry/operator/handlers/calls'
import type { Core } from './core'
import type { Part } from './part'

export interface HostControl {
  info: HostInfo
  /** An address that opens the workbench in a browser, once. */
  uiUrl(): string
  /** Cancels every call, waits for rollbacks, and closes everything. Never rejects. */
  stop(): Promise<void>
}

/** What the operator can ask of the host itself, and of its calls and agents. */
export function wireOperator(core: Core, host: HostControl): Part {
  const { events, pause } = core
  return {
    handlers: {
      ...callHandlers(core),
      'host.info': () => host.info,
      'host.link': () => ({ ui_url: host.uiUrl() }),
      'host.stop': () => {
        // After this command has been answered, so that the shutdown does not cancel it.
        setImmediate(() => void host.stop())
        return {}
      },
      'events.list': ({ after, limit }) => ({ events: events.after(after, limit), latest: events.latestSeq() }),
      'pause.get': () => ({ paused: pause.paused }),
      'pause.set': ({ paused }, { cause }) => {
        pause.set(paused, cause)
        return { paused }
      },
    },
    feeds: liveFeeds(core.calls, events, core.log),
  }
}
