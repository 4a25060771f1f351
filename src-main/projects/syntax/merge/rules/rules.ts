import type { Piece } from '../piece'

/** Something whose place among its like does not matter. */
export interface Item {
  /** What it declares, or what it is. Two sides must not add the same to one list. */
  names: string[]
  /** Where additions meet, those of a lower rank come first. The default is `USUAL`. */
  rank?: number
  /** It declares its name only if nothing else in the list does. Otherwise it is a statement. */
  isAssignment?: boolean
}

/** For imports, and whatever else must not follow the other side's declarations. */
export const EARLY = 0
export const USUAL = 1

/** What a language lets two sides add at one place. */
export interface Rules {
  /** The lists whose items have commas or semicolons between them, by type, and the one that they cannot do without. */
  separators: ReadonlyMap<string, ',' | ''>
  /** Indentation alone makes its blocks. */
  isIndented?: boolean
  /** Better children for a piece than the parser's. */
  split?(piece: Piece, source: string): Piece[] | undefined
  /** Nothing for a child whose place matters. */
  itemOf(piece: Piece, list: Piece): Item | undefined
}

export function commaLists(...types: string[]): Map<string, ',' | ''> {
  return new Map(types.map((type) => [type, ',']))
}

const RECORD_LABEL = /^[-{\s]*["']?(name|id)["']?\s*:\s*["']?([^"',}\r\n]+)/i
const MAP_MAKER = /^(new )?(\w*Map\b|\w*[dD]ict\(|Object\.fromEntries)/
const ENTRY_KEY = /^[\w.]*[[(]\s*([^,]+),/

/** The key of an entry in a list that a call makes a map of, as in `new Map([['a', 1]])`. */
function entryKey({ text, parent: list }: Piece): string | undefined {
  const call = list?.type.startsWith('argument') ? list.parent : list?.parent?.parent
  return MAP_MAKER.test(call?.text ?? '') ? ENTRY_KEY.exec(text)?.[1] : undefined
}

/** An item of a list is known by its value: an entry by its key, and a record by a `name` or `id` that comes first. */
export function valueItem(piece: Piece): Item {
  const name = entryKey(piece) ?? RECORD_LABEL.exec(piece.text)?.slice(1).join(': ').trim() ?? piece.text
  return { names: [name.replace(/\s+/g, ' ').replaceAll("'", '"')] }
}

/** A key is the same with and without quotes. */
export function keyItem(key: Piece | undefined): Item | undefined {
  return key && { names: [key.text.replace(/^(["'`])(.*)\1$/s, '$2')] }
}
