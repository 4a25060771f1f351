import { z } from 'zod'
import { type Cause, OPERATOR } from '@shared/events'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import { type Notice, noticeSchema } from '@shared/notices'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { jsonColumn } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'

// At three to a result, more than an agent would get through.
const MAX_UNREAD = 200

const letterRow = z.object({ id: z.string(), agent: z.string(), notice: jsonColumn(noticeSchema) })
export type Letter = Readonly<z.infer<typeof letterRow>>

/** No agent can bear the operator's name. */
function marked(letter: Letter): Letter {
  return letter.notice.agent === OPERATOR ? { ...letter, notice: { ...letter.notice, from_operator: true } } : letter
}

/** Messages wait here until a result has carried them to their agent, whatever its session. */
export class Mailbox {
  readonly #store: Store
  readonly #events: EventLog
  readonly #unread: Mirror<Letter>

  constructor(store: Store, events: EventLog) {
    this.#store = store
    this.#events = events
    this.#unread = new Mirror<Letter>(store, { groupOf: (letter) => letter.agent })
    for (const letter of store.all(letterRow, 'SELECT * FROM messages ORDER BY rowid'))
      this.#unread.set(letter.id, marked(letter))
  }

  /** Words from `cause.actor`. A full mailbox refuses them. */
  send(to: string, text: string, cause: Cause): void {
    if (this.unread(to).length >= MAX_UNREAD)
      throw new Failure('mailbox_full', `${to} has ${MAX_UNREAD} unread messages, which is the limit.`)
    this.post(to, { agent: cause.actor, untrusted: { text } }, cause)
  }

  /** News from the host, such as what became of a changeset. In a full mailbox the oldest makes way. */
  post(to: string, about: Omit<Notice, 'level' | 'stops'>, cause: Cause): void {
    const letter = marked({ id: newId('msg'), agent: to, notice: { level: 'message', stops: false, ...about } })
    this.#store.transaction(() => {
      this.remove(this.unread(to).slice(0, 1 - MAX_UNREAD))
      const sql = 'INSERT INTO messages (id, agent, notice) VALUES (?, ?, ?)'
      this.#store.run(sql, letter.id, to, JSON.stringify(letter.notice))
      this.#unread.set(letter.id, letter)
      this.#events.append(cause, 'message.sent', { to: [to], text: about.untrusted.text, changeset: about.changeset })
    })
  }

  /** Oldest first. */
  unread(agent: string): Letter[] {
    return this.#unread.inGroup(agent)
  }

  remove(letters: readonly Letter[]): void {
    for (const letter of letters) {
      this.#store.run('DELETE FROM messages WHERE id = ?', letter.id)
      this.#unread.delete(letter.id)
    }
  }
}
