import { z } from 'zod'
import type { Cause } from '@shared/events'
import { Signal } from '@shared/signal'
import type { Store } from '../store/database'
import type { EventLog } from '../store/event-log'
import type { Call } from './call'

/** The operator's hold on every land, and on every new call that runs a command or writes. It outlasts a restart. */
export class Pause {
  readonly resumed = new Signal()
  #paused: boolean

  constructor(
    private readonly store: Store,
    private readonly events: EventLog,
  ) {
    this.#paused = store.get(z.object({}), 'SELECT since FROM pause') !== undefined
  }

  get paused(): boolean {
    return this.#paused
  }

  set(paused: boolean, cause: Cause): void {
    if (paused === this.#paused) return
    this.store.transaction(() => {
      if (paused) this.store.run('INSERT INTO pause (since) VALUES (?)', Date.now())
      else this.store.run('DELETE FROM pause')
      this.events.append(cause, paused ? 'pause.began' : 'pause.ended', {})
    })
    this.store.afterCommit(() => {
      this.#paused = paused
      if (!paused) this.resumed.emit()
    })
  }

  /** Keeps `call` waiting while the workspace is paused. Throws if it is cancelled meanwhile. */
  async hold(call: Call): Promise<void> {
    if (!this.#paused) return
    const waited = call.waitFor('the operator to resume')
    await this.resumed.next(call.signal)
    waited()
    call.signal.throwIfAborted()
  }
}
