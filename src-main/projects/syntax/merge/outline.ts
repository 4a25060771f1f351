import { LRUCache } from 'lru-cache'
import type { TreeCursor } from 'web-tree-sitter'
import type { Language } from '../languages'
import { readTree } from '../trees'
import { markdownOutline } from './markdown-outline'
import { docLines, isComment, lineStart, type Piece, pieceOf, startsLine } from './piece'
import { RULES } from './rules/languages'
import type { Rules } from './rules/rules'

// White space inside these is content.
const ATOM = /string|comment|_scalar$|^regex$/
// These have no brackets, so a parser puts the comments at their edges on either side.
const INDENTED = new Set(['block', 'block_node', 'block_mapping', 'block_sequence', 'document'])

// The forecast merges each version of a file with many others. An outline takes about 50 bytes for each character.
const known = new LRUCache<string, Piece>({ maxSize: 2 << 20, sizeCalculation: (_, key) => key.length })

/** The pieces of a text, under a root that spans all of it. Nothing if the text does not parse. */
export async function outlineOf(language: Language, source: string): Promise<Piece | undefined> {
  const key = `${language} ${source}`
  const root =
    known.get(key) ??
    (language === 'markdown'
      ? markdownOutline(source)
      : await readTree(language, source, (node) => {
          if (node.hasError) return undefined
          const cursor = node.walk()
          const children = readChildren(cursor, source, RULES[language])
          cursor.delete()
          return pieceOf(source, node.type, 0, source.length, children)
        }))
  known.set(key, root)
  return root
}

function readChildren(cursor: TreeCursor, source: string, rules: Rules): Piece[] {
  const isSeparated = rules.separators.has(cursor.nodeType)
  const children: Piece[] = []
  if (!cursor.gotoFirstChild()) return children
  do {
    for (const piece of readPiece(cursor, source, rules))
      if (piece.text !== '' && !(isSeparated && /^[,;]$/.test(piece.type))) children.push(piece)
  } while (cursor.gotoNextSibling())
  cursor.gotoParent()
  return rules.isIndented ? withCommentsInside(source, children) : children
}

/** The piece at the cursor, and after it any comments that the parser took for its own and that belong to what follows. */
function readPiece(cursor: TreeCursor, source: string, rules: Rules): Piece[] {
  const { nodeType: type, nodeIsNamed: isNamed, currentFieldName: field, startIndex, endIndex } = cursor
  const whole = source.slice(startIndex, endIndex)
  const start = endIndex - whole.trimStart().length
  const children = ATOM.test(type) ? [] : readChildren(cursor, source, rules)
  const outside: Piece[] = []
  const column = (at: number): number => at - lineStart(source, at)
  const isOutside = (last: Piece): boolean =>
    isComment(last) && startsLine(source, last) && column(last.start) < column(start) + (INDENTED.has(type) ? 0 : 1)
  for (let last; rules.isIndented && (last = children.at(-1)) && isOutside(last); children.pop()) outside.unshift(last)
  const end = outside.length > 0 ? (children.at(-1)?.end ?? start) : start + whole.trim().length
  const piece = Object.assign(pieceOf(source, type, start, end, children), { isNamed, field: field ?? undefined })
  if (!hasPlainGaps(source, piece)) piece.children = []
  const parts =
    isComment(piece) && piece.text.includes('\n') ? docLines(source, start, end) : rules.split?.(piece, source)
  if (parts) piece.children = parts.map((part) => Object.assign(part, { parent: piece }))
  return [piece, ...outside]
}

function hasPlainGaps(source: string, { start, end, children }: Piece): boolean {
  const isPlain = (from: number, to: number): boolean => from <= to && /^[\s,;]*$/.test(source.slice(from, to))
  return (
    children.every((one, index) => isPlain(children[index - 1]?.end ?? start, one.start)) &&
    isPlain(children.at(-1)?.end ?? start, end)
  )
}

/** Moves the comments above an indented block into it, beside the first item, which they describe. */
function withCommentsInside(source: string, pieces: readonly Piece[]): Piece[] {
  const settled: Piece[] = []
  for (const piece of pieces) {
    const count = INDENTED.has(piece.type)
      ? settled.length - 1 - settled.findLastIndex((one) => !isComment(one) || !startsLine(source, one))
      : 0
    const comments = settled.splice(settled.length - count)
    if (!comments[0] || piece.children.length === 0) settled.push(...comments, piece)
    else {
      const children = withCommentsInside(source, [...comments, ...piece.children])
      settled.push(
        Object.assign(pieceOf(source, piece.type, comments[0].start, piece.end, children), { field: piece.field }),
      )
    }
  }
  return settled
}
