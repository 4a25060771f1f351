import { Signal } from '@shared/signal'
import type { Call } from '../../base/calls/call'
import { Scratch } from './scratch'

/** Lends scratch folders. The first is preferred, so a later one is only ever made if checks run side by side. */
export class ScratchPool {
  readonly #all: Scratch[]
  readonly #lent = new Set<Scratch>()
  readonly #returned = new Signal()

  constructor(roots: readonly string[]) {
    this.#all = roots.map((root) => new Scratch(root))
  }

  async lend<T>(call: Call, work: (scratch: Scratch) => Promise<T>): Promise<T> {
    for (;;) {
      call.signal.throwIfAborted()
      const scratch = this.#all.find((one) => !this.#lent.has(one))
      if (scratch) {
        this.#lent.add(scratch)
        return work(scratch).finally(() => {
          this.#lent.delete(scratch)
          this.#returned.emit()
        })
      }
      const waited = call.waitFor('another check to end')
      await this.#returned.next(call.signal)
      waited()
    }
  }
}
