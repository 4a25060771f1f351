import { hashKey } from '@tanstack/react-query'

/** The commands that have not been answered yet. */
export class InFlight<Answer> {
  readonly #answers = new Map<string, Promise<Answer>>()

  /** An input that is on its way already is not sent again. Both callers get the one answer. */
  join(input: unknown, send: () => Promise<Answer>): Promise<Answer> {
    const key = hashKey([input])
    const answer = this.#answers.get(key) ?? send().finally(() => this.#answers.delete(key))
    this.#answers.set(key, answer)
    return answer
  }
}
