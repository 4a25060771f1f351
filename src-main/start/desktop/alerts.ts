import { app, Notification } from 'electron'
import type { OperatorClient } from '@shared/api/client'
import type { Revealed } from '@shared/desktop'
import { changesetSentence, needSentence, permissionSentence } from '@shared/sentences'

// A burst makes one notification.
const BATCH_MS = 500
const MOST_STOPS = 999
const WATCHED_EVENTS = /^(changeset|permission|launch)\./

interface Attention {
  /** The operator is looking at the window, which says it better. */
  isWatching(): boolean
  reveal(item: Revealed): void
}

interface Alert {
  /** The same for as long as the same thing waits. */
  key: string
  title: string
  body: string
  item: Revealed
}

/** All that waits for the operator: permission requests, then other agents in need, then stopped lands. */
async function alertsOf(client: OperatorClient): Promise<Alert[]> {
  const [requests, { launches }, stopped] = await Promise.all([
    client.request('permissions.list', {}),
    client.request('launches.list', {}),
    client.request('changesets.list', { statuses: ['stopped'], limit: MOST_STOPS }),
  ])
  return [
    ...requests.map((request): Alert => ({
      key: request.permission,
      title: permissionSentence(request),
      body: request.command ?? request.summary,
      item: { kind: 'permission', id: request.permission },
    })),
    ...launches.flatMap(({ launch, agent, need, evidence }): Alert[] => {
      if (need === undefined || need === 'permission') return []
      const item: Revealed = { kind: 'terminal', id: launch }
      return [{ key: `${launch} ${need}`, title: needSentence(need, agent), body: evidence, item }]
    }),
    ...stopped.map((changeset): Alert => ({
      key: changeset.changeset,
      title: 'A land was stopped',
      body: changesetSentence(changeset),
      item: { kind: 'changeset', id: changeset.changeset },
    })),
  ]
}

/** An alert quotes agents, and some desktops would read their words as markup. */
function plain(text: string): string {
  return text.replace(/[<>&\p{C}]/gu, ' ').slice(0, 200)
}

/** Keeps the app's badge at the number of alerts and announces each once, for as long as the client lasts. */
export function alertOperator(client: OperatorClient, attention: Attention): void {
  let known: Set<string> | undefined
  let timer: NodeJS.Timeout | undefined
  // Held, or its click would be lost to the garbage collector.
  let shown: Notification | undefined

  async function look(): Promise<void> {
    timer = undefined
    const alerts = await alertsOf(client)
    const [first, ...rest] = alerts.filter(({ key }) => known?.has(key) === false)
    known = new Set(alerts.map(({ key }) => key))
    app.setBadgeCount(alerts.length)
    if (!first || attention.isWatching() || !Notification.isSupported()) return
    shown?.close()
    const title = `${plain(first.title)}${rest.length > 0 ? ` (and ${rest.length} more)` : ''}`
    shown = new Notification({ title, body: plain(first.body) }).on('click', () => attention.reveal(first.item))
    shown.show()
  }

  const wake = (delayMs: number): void => {
    // A look that fails leaves the badge as it was, and the window says what is wrong with the host.
    timer ??= setTimeout(() => void look().catch(() => {}), delayMs)
  }
  client.subscribe('events', {}, ({ events }) => {
    if (events.some(({ kind }) => WATCHED_EVENTS.test(kind))) wake(BATCH_MS)
  })
  client.lost.listen(() => app.setBadgeCount(0))
  wake(0)
}
