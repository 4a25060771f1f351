import { differInKeyWords, type KeyWord, keyWordsOf } from './key-words'
import { SetMap } from './set-map'

const MUCH_THE_SAME = 0.6
// A long task says what it is about in its first paragraphs.
const MAX_COMPARED_LENGTH = 2000

type Trigrams = ReadonlySet<string>

export interface Wording {
  trigrams: Trigrams
  keyWords: readonly KeyWord[]
}

export function wordingOf(task: string): Wording {
  const text = task.slice(0, MAX_COMPARED_LENGTH).normalize('NFKC')
  return { trigrams: trigramsOf(text), keyWords: keyWordsOf(text) }
}

/** As PostgreSQL's pg_trgm makes them: per word, in lower case, with two spaces before and one after. */
function trigramsOf(text: string): Trigrams {
  const trigrams = new Set<string>()
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}\p{M}]+/gu) ?? []) {
    const padded = `  ${word} `
    for (let at = 0; at + 3 <= padded.length; at++) trigrams.add(padded.slice(at, at + 3))
  }
  return trigrams
}

export function muchTheSame(a: Wording, b: Wording): boolean {
  return lookAlike(a.trigrams, b.trigrams) && !differInKeyWords(a.keyWords, b.keyWords)
}

function lookAlike(a: Trigrams, b: Trigrams): boolean {
  if (a.size === 0 || Math.min(a.size, b.size) < MUCH_THE_SAME * Math.max(a.size, b.size)) return false
  let shared = 0
  for (const trigram of a) if (b.has(trigram)) shared++
  return shared / (a.size + b.size - shared) >= MUCH_THE_SAME
}

/** Finds texts that may be much the same as a given one, without a look at them all. */
export class WordingIndex<Holder> {
  readonly #holders = new SetMap<string, Holder>()

  add(holder: Holder, { trigrams }: Wording): void {
    for (const trigram of trigrams) this.#holders.add(trigram, holder)
  }

  delete(holder: Holder, { trigrams }: Wording): void {
    for (const trigram of trigrams) this.#holders.delete(trigram, holder)
  }

  /** A match lacks at most 40% of the trigrams, so it is enough to look up one more than that, rarest first. */
  *candidates({ trigrams }: Wording): Generator<Holder> {
    const sets = [...trigrams].map((trigram) => this.#holders.get(trigram)).toSorted((a, b) => a.size - b.size)
    for (const set of sets.slice(0, trigrams.size - Math.floor(MUCH_THE_SAME * trigrams.size) + 1)) yield* set
  }
}
