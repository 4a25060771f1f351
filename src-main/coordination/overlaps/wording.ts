import { SetMap } from './set-map'

const MUCH_THE_SAME = 0.6
// A long task says what it is about in its first paragraphs.
const MAX_COMPARED_LENGTH = 2000

export type Trigrams = ReadonlySet<string>

/** As PostgreSQL's pg_trgm makes them: per word, in lower case, with two spaces before and one after. */
export function trigramsOf(text: string): Trigrams {
  const trigrams = new Set<string>()
  const plain = text.slice(0, MAX_COMPARED_LENGTH).normalize('NFKC').toLowerCase()
  for (const word of plain.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []) {
    const padded = `  ${word} `
    for (let at = 0; at + 3 <= padded.length; at++) trigrams.add(padded.slice(at, at + 3))
  }
  return trigrams
}

export function muchTheSame(a: Trigrams, b: Trigrams): boolean {
  if (a.size === 0 || Math.min(a.size, b.size) < MUCH_THE_SAME * Math.max(a.size, b.size)) return false
  let shared = 0
  for (const trigram of a) if (b.has(trigram)) shared++
  return shared / (a.size + b.size - shared) >= MUCH_THE_SAME
}

/** Finds texts that may be much the same as a given one, without a look at them all. */
export class WordingIndex<Holder> {
  readonly #holders = new SetMap<string, Holder>()

  add(holder: Holder, trigrams: Trigrams): void {
    for (const trigram of trigrams) this.#holders.add(trigram, holder)
  }

  delete(holder: Holder, trigrams: Trigrams): void {
    for (const trigram of trigrams) this.#holders.delete(trigram, holder)
  }

  /** A match lacks at most 40% of the trigrams, so it is enough to look up one more than that, rarest first. */
  *candidates(trigrams: Trigrams): Generator<Holder> {
    const sets = [...trigrams].map((trigram) => this.#holders.get(trigram)).toSorted((a, b) => a.size - b.size)
    for (const set of sets.slice(0, trigrams.size - Math.floor(MUCH_THE_SAME * trigrams.size) + 1)) yield* set
  }
}
