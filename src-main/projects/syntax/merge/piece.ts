/** A node of a syntax tree, as plain data. All between its children is white space, or a list's separators. */
export interface Piece {
  type: string
  /** Its role in its parent, such as `name`. */
  field?: string
  /** False for keywords and punctuation. */
  isNamed: boolean
  start: number
  end: number
  text: string
  /** In Markdown, the headings that it stands under. */
  section?: string
  parent?: Piece
  children: Piece[]
}

/** One line of a comment, of a docstring or of a paragraph. */
export const DOC_LINE = 'doc_line'
/** The bare `*` among Python's parameters. */
export const KEYWORDS_FOLLOW = 'keyword_separator'

export function pieceOf(source: string, type: string, start: number, end: number, children: Piece[] = []): Piece {
  const piece: Piece = { type, isNamed: true, start, end, text: source.slice(start, end), children }
  for (const child of children) child.parent = piece
  return piece
}

export function docLines(source: string, start: number, end: number): Piece[] {
  return [...source.slice(start, end).matchAll(/\S(?:[^\n]*\S)?/g)].map(({ index, 0: line }) =>
    pieceOf(source, DOC_LINE, start + index, start + index + line.length),
  )
}

export function isComment({ type }: Piece): boolean {
  return type.endsWith('comment')
}

/** Comments, decorators and attributes belong to the code beside them. */
export function isRemark(piece: Piece): boolean {
  return isComment(piece) || piece.type === 'decorator' || piece.type === 'attribute_item'
}

/** The children that are neither punctuation nor remarks. */
export function membersOf(piece: Piece | undefined): Piece[] {
  return piece?.children.filter((child) => child.isNamed && !isRemark(child)) ?? []
}

export function child(piece: Piece | undefined, field: string): Piece | undefined {
  return piece?.children.find((one) => one.field === field)
}

export function textsOf(piece: Piece | undefined, field: string): string[] {
  return piece?.children.filter((one) => one.field === field).map((one) => one.text) ?? []
}

/** The piece and all below it. */
export function allIn(piece: Piece): Piece[] {
  const all = [piece]
  for (const { children } of all) for (const one of children) all.push(one)
  return all
}

/** From the root down to the piece itself. */
export function pathTo(piece: Piece): Piece[] {
  return piece.parent ? [...pathTo(piece.parent), piece] : [piece]
}

export function lineStart(source: string, at: number): number {
  return at === 0 ? 0 : source.lastIndexOf('\n', at - 1) + 1
}

export function startsLine(source: string, { start }: Piece): boolean {
  return source.slice(lineStart(source, start), start).trim() === ''
}
