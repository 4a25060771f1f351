import { app, Notification } from 'electron'
import type { OperatorClient } from '@shared/api/client'
import type { Attention } from '@shared/attention'
import type { Revealed } from '@shared/desktop'

// What comes meanwhile joins the next notification.
const REST_MS = 3000

interface Desk {
  /** The operator is looking at the window, which says it better. */
  isWatching(): boolean
  reveal(item: Revealed): void
}

function placeOf({ key, kind, permission, changeset }: Attention): Revealed {
  if (permission !== undefined) return { kind: 'permission', id: permission }
  if (changeset !== undefined && kind !== 'red_branch') return { kind: 'changeset', id: changeset }
  return { kind: 'attention', id: key }
}

/** An alert quotes agents, and some desktops would read their words as markup. */
function plain(text: string): string {
  return text.replace(/[<>&\p{C}]/gu, ' ').slice(0, 200)
}

/** Keeps the app's badge at the number of things that need the operator, and announces each once. */
export function alertOperator(client: OperatorClient, desk: Desk): void {
  let waiting: Attention[] = []
  let resting: NodeJS.Timeout | undefined
  // Held, or its click would be lost to the garbage collector.
  let shown: Notification | undefined

  function announce(): void {
    const [first, ...rest] = waiting
    waiting = []
    resting = undefined
    if (!first || desk.isWatching() || !Notification.isSupported()) return
    const [title, body] = first.detail === undefined ? [first.title, first.text] : [first.text, first.detail]
    const more = rest.length > 0 ? ` (and ${rest.length} more)` : ''
    shown?.close()
    shown = new Notification({ title: `${plain(title)}${more}`, body: plain(body) })
    shown.on('click', () => desk.reveal(placeOf(first))).show()
    resting = setTimeout(announce, REST_MS)
  }

  client.subscribe('attention', {}, ({ count, fresh }) => {
    app.setBadgeCount(count)
    waiting = count === 0 ? [] : [...waiting, ...fresh]
    if (!resting) announce()
  })
  client.lost.listen(() => app.setBadgeCount(0))
}
