import { app, Notification } from 'electron'
import type { OperatorClient } from '@shared/api/client'
import type { ChangesetView } from '@shared/changesets'
import { changesetSentence } from '@shared/sentences'

// A burst of stops makes one notification.
const BATCH_MS = 500
const MOST_COUNTED = 999

interface Attention {
  /** The operator is looking at the window, which says it better. */
  isWatching(): boolean
  reveal(changeset: string): void
}

function notificationOf(newest: ChangesetView, count: number): Notification {
  const title = count === 1 ? 'A land was stopped' : `${count} lands were stopped`
  // The alert quotes agents, and some desktops would read their words as markup.
  const body = changesetSentence(newest)
    .replace(/[<>&\p{C}]/gu, ' ')
    .slice(0, 200)
  return new Notification({ title, body })
}

/** Keeps the app's badge at the number of stopped changesets and announces new ones, for as long as the client lasts. */
export function alertOnStops(client: OperatorClient, attention: Attention): void {
  let known: Set<string> | undefined
  let timer: NodeJS.Timeout | undefined
  // Held, or its click would be lost to the garbage collector.
  let shown: Notification | undefined

  async function look(): Promise<void> {
    timer = undefined
    const stopped = await client.request('changesets.list', { statuses: ['stopped'], limit: MOST_COUNTED })
    const fresh = stopped.filter(({ changeset }) => known?.has(changeset) === false)
    known = new Set(stopped.map(({ changeset }) => changeset))
    app.setBadgeCount(stopped.length)
    const [newest] = fresh
    if (!newest || attention.isWatching() || !Notification.isSupported()) return
    shown?.close()
    shown = notificationOf(newest, fresh.length).on('click', () => attention.reveal(newest.changeset))
    shown.show()
  }

  const wake = (delayMs: number): void => {
    // A look that fails leaves the badge as it was, and the window says what is wrong with the host.
    timer ??= setTimeout(() => void look().catch(() => {}), delayMs)
  }
  client.subscribe('events', {}, ({ events }) => {
    if (events.some(({ kind }) => kind.startsWith('changeset.'))) wake(BATCH_MS)
  })
  client.lost.listen(() => app.setBadgeCount(0))
  wake(0)
}
