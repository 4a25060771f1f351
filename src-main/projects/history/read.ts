import { isUtf8 } from 'node:buffer'
import { Failure } from '@shared/failure'
import { blameLines } from '../../base/git/blame'
import { isBinary } from '../../base/git/entries'
import { clip, commitView, summaryOf } from './commits'
import { fileAt, MAX_READ_BYTES, notFound, type Place, readBlob, workspacePath } from './files'
import { countLines, fitPage, type LineRange, moreLines, pageOfText } from './page'

// More than fit one result.
const MAX_BLAMED_LINES = 300
const MAX_BLAMED_TEXT = 160

/** A page of a file's lines. A binary file has no lines, nor has a file too large to read, which is given by its size. */
export function filePage(content: Buffer | number, range: LineRange): Record<string, unknown> {
  if (typeof content === 'number') return { binary: true, size: content, too_large: true }
  if (isBinary(content)) return { binary: true, size: content.length }
  const { text, lines, more } = pageOfText(content.toString(), range)
  return { content: text, total_lines: lines, ...more, ...(!isUtf8(content) && { not_utf8: true }) }
}

export async function blamePage(place: Place, range: LineRange, signal: AbortSignal): Promise<Record<string, unknown>> {
  const { repository, commit, path } = place
  if (!commit) throw notFound(place)
  const content = await readBlob(repository, (await fileAt(place)).oid, MAX_READ_BYTES)
  if (typeof content === 'number' || isBinary(content))
    throw new Failure('binary_file', `${JSON.stringify(workspacePath(place))} is binary or too large to have lines.`, {
      hint: 'Use log to see who changed it.',
    })
  const total = countLines(content.toString())
  const { offset = 0, limit = Infinity } = range
  const to = Math.min(total, offset + Math.min(limit, MAX_BLAMED_LINES))
  const blamed = offset < to ? await blameLines(repository.dir, commit, path, { from: offset + 1, to }, signal) : []
  const described = await Promise.all(
    blamed.map(async ({ line, commit: id, text }) => {
      const { author, agent, untrusted } = commitView(await summaryOf(repository, id))
      const { model } = untrusted
      return { line, commit: id, author, agent, untrusted: { text: clip(text, MAX_BLAMED_TEXT), model } }
    }),
  )
  const lines = fitPage(described, 50)
  return { lines, total_lines: total, ...moreLines(range, lines.length, total) }
}
