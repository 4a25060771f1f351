import { fromMarkdown } from 'mdast-util-from-markdown'
import { docLines, type Piece, pieceOf } from './piece'

type Block = ReturnType<typeof fromMarkdown>['children'][number]

/** Blocks, and the lines of paragraphs. A list's items stand beside the other blocks, so that two new lists can be one. */
export function markdownOutline(source: string): Piece {
  const read = (block: Block): Piece[] => {
    if (block.type === 'list') return block.children.flatMap(read)
    const start = block.position?.start.offset ?? 0
    const end = start + source.slice(start, block.position?.end.offset).trimEnd().length
    if (block.type === 'paragraph') return [pieceOf(source, block.type, start, end, docLines(source, start, end))]
    if (block.type !== 'listItem') return [pieceOf(source, block.type, start, end)]
    const content = block.children.flatMap(read)
    const marker = source.slice(start, content[0]?.start ?? end).trimEnd()
    return [
      pieceOf(source, block.type, start, end, [pieceOf(source, 'marker', start, start + marker.length), ...content]),
    ]
  }
  const headings: string[] = []
  const pieces = fromMarkdown(source).children.flatMap((block) => {
    if (block.type === 'heading') headings.length = block.depth - 1
    const own = read(block).map((piece) => Object.assign(piece, { section: headings.join('\n') }))
    if (block.type === 'heading') headings.push(own[0]?.text ?? '')
    return own
  })
  return pieceOf(source, 'root', 0, source.length, pieces)
}
