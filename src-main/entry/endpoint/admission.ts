// A few milliseconds of work, after which git's answers, hooks and the operator have their turn.
export const PER_TURN = 16
// A client can send requests without waiting for answers. Those beyond this many are not held back.
export const MAX_HELD = 20_000

/**
 * Lets requests begin in small groups, one in each turn of the event loop and oldest first. A group shares its looks
 * at the disk and its commit. A land takes many turns, so it is quick only while turns are short.
 */
export class Admission {
  readonly #held: (() => void)[] = []

  hold(begin: () => void): void {
    if (this.#held.push(begin) === 1) setImmediate(() => this.#admit())
  }

  #admit(): void {
    const group = this.#held.splice(0, Math.max(PER_TURN, this.#held.length - MAX_HELD))
    if (this.#held.length > 0) setImmediate(() => this.#admit())
    for (const begin of group) begin()
  }
}
