// A longer line is a description, and two people never describe one thing with the same words.
const MAX_TITLE_WORDS = 12
const SAME_STEM = 5

const FILLER = new Set(
  `a an the to of in on at for from with without by into as and or if when while that which it its is are be so s via
  using use new all any each every some also should must can please make sure support option feature`.split(/\s+/),
)

/** Words that titles use for one another. */
const KINDS = `add implement create introduce build write provide allow enable expose
  fix repair mend resolve correct solve handle address
  refuse reject deny block forbid disallow prevent stop
  remove delete drop
  update upgrade bump change
  show display render
  refactor clean tidy simplify
  check validate verify
  bug issue problem error failure crash
  page screen view form dialog
  doc docs documentation readme
  config configuration setting
  function method helper utility
  login signin
  1 one
  2 two
  3 three`
const KIND_OF = new Map(
  KINDS.split('\n').flatMap((line, kind) => line.match(/\w+/g)?.map((word) => [word, kind] as const) ?? []),
)

export interface KeyWord {
  stem: string
  /** The same for words that mean the same. */
  kind?: number
  /** It is written as code is, or is a number, so it has no other spelling. */
  isName: boolean
}

function keyWord(word: string): KeyWord {
  const lower = word.toLowerCase()
  const stem = lower.replace(/ies$/, 'y').replace(/(?<=..[^s])(ing|ed|es|e|s)$/, '')
  const kind = [lower, stem, `${stem}e`].map((form) => KIND_OF.get(form)).find((one) => one !== undefined)
  const isName = /\p{Ll}\p{Lu}|[\p{N}_]/u.test(word)
  return { stem: isName ? lower.replaceAll('_', '') : stem, kind, isName }
}

/** The words of a task's first line that say what it is about. */
export function keyWordsOf(text: string): KeyWord[] {
  const [title = ''] = text
    .trim()
    .replace(/\b(sign|log)[- ]in\b/gi, '$1in')
    .split('\n', 1)
  const words = title.match(/[\p{L}\p{N}\p{M}_]+/gu) ?? []
  return words.filter((word) => !FILLER.has(word.toLowerCase())).map(keyWord)
}

function areAlike(a: KeyWord, b: KeyWord): boolean {
  if (a.kind !== undefined && a.kind === b.kind) return true
  if (a.isName || b.isName) return a.stem === b.stem
  const shared = Math.min(a.stem.length, b.stem.length, SAME_STEM)
  return a.stem === b.stem || (shared >= 4 && a.stem.slice(0, shared) === b.stem.slice(0, shared))
}

/** Titles from one template differ in a key word: each has one that the other lacks. A rewording only adds or drops. */
export function differInKeyWords(a: readonly KeyWord[], b: readonly KeyWord[]): boolean {
  const isLong = Math.min(a.length, b.length) > MAX_TITLE_WORDS
  const hasOwn = (one: readonly KeyWord[], other: readonly KeyWord[]): boolean => {
    // "rate limit" may be "rateLimit" in the other.
    const joined = other.map(({ stem }) => stem).join('')
    const isOwn = (word: KeyWord): boolean =>
      !other.some((theirs) => areAlike(word, theirs)) &&
      (word.isName || word.stem.length < 4 || !joined.includes(word.stem))
    return one.some((word) => (word.isName || !isLong) && isOwn(word))
  }
  return hasOwn(a, b) && hasOwn(b, a)
}
