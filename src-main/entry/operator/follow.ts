import type { Subscriber } from '@shared/api/method'
import type { Signal } from '@shared/signal'
import type { Log } from '../../base/process/log'

// Ten paints a second look live.
export const BATCH_MS = 100

interface Feed<Change> {
  source: Signal<Change>
  /** Runs on an agent's time, so it only takes note. Returns false for a change that is of no interest. */
  note?(change: Change): boolean
  /** Returns true if there is more to send. */
  flush(): boolean | void
  everyMs?: () => number
}

/** Flushes a feed in batches, while its subscriber keeps up. Returns the function that asks for a flush. */
export function follow<Change>(subscriber: Subscriber<never>, log: Log, feed: Feed<Change>): () => void {
  let timer: NodeJS.Timeout | undefined
  const wake = (): void => void (timer ??= setTimeout(send, feed.everyMs?.() ?? BATCH_MS))
  const send = (): void => {
    timer = undefined
    try {
      if (subscriber.congested() || feed.flush()) wake()
    } catch (error) {
      log.error('A feed could not be sent.', error)
    }
  }
  const stop = feed.source.listen((change) => (feed.note?.(change) ?? true) && wake())
  subscriber.signal.addEventListener('abort', () => {
    stop()
    clearTimeout(timer)
  })
  return wake
}
