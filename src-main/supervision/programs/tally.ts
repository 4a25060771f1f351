import type { Usage } from '@shared/steering'

export type Tokens = Required<Omit<Usage, 'usd'>>

/** Sums the tokens of a model's answers. Transcripts repeat answers, and a resumed or forked one holds the old ones. */
export class Tally {
  readonly #answers = new Map<string, Tokens>()
  readonly #total: Tokens
  /** Older answers are in `earlier`, or were counted for another agent. */
  readonly #countsFrom: number

  constructor(earlier: Usage | undefined) {
    const { input_tokens = 0, output_tokens = 0, cached_tokens = 0 } = earlier ?? {}
    this.#total = { input_tokens, output_tokens, cached_tokens }
    this.#countsFrom = earlier ? Date.now() : 0
  }

  get total(): Tokens {
    return { ...this.#total }
  }

  /** A later report of the same answer replaces the one before. */
  take(answer: string, timestamp: string, tokens: Tokens): void {
    if (Date.parse(timestamp) < this.#countsFrom) return
    const before = this.#answers.get(answer)
    for (const kind of ['input_tokens', 'output_tokens', 'cached_tokens'] as const)
      this.#total[kind] += tokens[kind] - (before?.[kind] ?? 0)
    this.#answers.set(answer, tokens)
  }
}
