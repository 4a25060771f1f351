import { z } from 'zod'
import { Failure } from '@shared/failure'

// A result is cut at 32 KiB. A page leaves room for the notices that ride on it.
const PAGE_BYTES = 28 << 10

/** The first items that fit one result, and at least one. `overhead` is what an item takes beside its JSON. */
export function fitPage<Item>(items: Iterable<Item>, overhead: number): Item[] {
  const page: Item[] = []
  let bytes = 0
  for (const item of items) {
    bytes += Buffer.byteLength(JSON.stringify(item)) + overhead
    if (bytes > PAGE_BYTES && page.length > 0) break
    page.push(item)
  }
  return page
}

export interface LineRange {
  /** How many lines to skip. */
  offset?: number
  limit?: number
}

export interface TextPage {
  text: string
  lines: number
  /** Set if lines follow. `truncated` says that more were asked for than fit. */
  more?: { next_offset: number; truncated?: true }
}

function* linesOf(text: string): Generator<string> {
  for (let at = 0; at < text.length;) {
    const end = text.indexOf('\n', at) + 1 || text.length
    yield text.slice(at, end)
    at = end
  }
}

export function countLines(text: string): number {
  let lines = 0
  for (let at = 0; at < text.length; at = text.indexOf('\n', at) + 1 || text.length) lines++
  return lines
}

export function moreLines({ offset = 0, limit = Infinity }: LineRange, given: number, lines: number): TextPage['more'] {
  if (offset + given >= lines) return undefined
  return { next_offset: offset + given, ...(given < limit && { truncated: true }) }
}

/** Whole lines with their line ends, so that the pages joined are the text. */
export function pageOfText(text: string, range: LineRange): TextPage {
  const { offset = 0, limit = Infinity } = range
  function* wanted(): Generator<string> {
    let index = 0
    for (const line of linesOf(text)) {
      if (index >= offset + limit) return
      if (index++ >= offset) yield line
    }
  }
  const page = fitPage(wanted(), -2)
  const lines = countLines(text)
  return { text: page.join(''), lines, more: moreLines(range, page.length, lines) }
}

export const commitId = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/)

export function writeCursor(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString('base64url')
}

export function badCursor(): Failure {
  return new Failure('bad_cursor', 'The cursor is not one that this tool gave for these arguments.', {
    hint: 'Pass "next" as it came, with the same other arguments, or start again without a cursor.',
  })
}

export function readCursor<Position>(schema: z.ZodType<Position>, cursor: string): Position {
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()))
  } catch {
    throw badCursor()
  }
}
