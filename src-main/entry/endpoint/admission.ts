// A few milliseconds of work, after which git's answers, hooks and the operator have their turn.
export const PER_TURN = 16
// A client can send requests without waiting for answers. Those beyond this many are not held back.
export const MAX_HELD = 20_000
// Larger bodies are few, and would fill memory while they wait.
export const MAX_HELD_BODY = 16 << 10

/**
 * Lets requests begin in small groups, one in each turn of the event loop and oldest first. A group shares its looks
 * at the disk and its commit. A land takes many turns, so it is quick only while turns are short.
 */
export class Admission {
  readonly #held: (() => void)[] = []
  #isClosed = false

  /** Resolves when a request that has arrived whole may begin. */
  turnOf(body: string): Promise<void> {
    return new Promise((begin) => {
      if (this.#isClosed || body.length > MAX_HELD_BODY) begin()
      else if (this.#held.push(begin) === 1) setImmediate(() => this.#admit())
    })
  }

  /** Holds nothing from now on, so that no request begins after the host has ended. */
  close(): void {
    this.#isClosed = true
    for (const begin of this.#held.splice(0)) begin()
  }

  #admit(): void {
    const group = this.#held.splice(0, Math.max(PER_TURN, this.#held.length - MAX_HELD))
    if (this.#held.length > 0) setImmediate(() => this.#admit())
    for (const begin of group) begin()
  }
}
