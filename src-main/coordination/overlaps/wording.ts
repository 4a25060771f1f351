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

export function wordingWhenAsked(task: string): () => Wording {
  let wording: Wording | undefined
  return () => (wording ??= wordingOf(task))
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
  /** They join the index at the next question. */
  readonly #new = new Map<Holder, () => Wording>()
  readonly #indexed = new Map<Holder, Trigrams>()

  add(holder: Holder, wording: () => Wording): void {
    this.#new.set(holder, wording)
  }

  delete(holder: Holder): void {
    for (const trigram of this.#indexed.get(holder) ?? []) this.#holders.delete(trigram, holder)
    this.#indexed.delete(holder)
    this.#new.delete(holder)
  }

  /** A match lacks at most 40% of the trigrams, so it is enough to look up one more than that, rarest first. */
  *candidates(wording: () => Wording): Generator<Holder> {
    this.#indexNew()
    if (this.#indexed.size === 0) return
    const { trigrams } = wording()
    const sets = [...trigrams].map((trigram) => this.#holders.get(trigram)).toSorted((a, b) => a.size - b.size)
    for (const set of sets.slice(0, trigrams.size - Math.floor(MUCH_THE_SAME * trigrams.size) + 1)) yield* set
  }

  #indexNew(): void {
    for (const [holder, wording] of this.#new) {
      const { trigrams } = wording()
      for (const trigram of trigrams) this.#holders.add(trigram, holder)
      this.#indexed.set(holder, trigrams)
    }
    this.#new.clear()
  }
}
