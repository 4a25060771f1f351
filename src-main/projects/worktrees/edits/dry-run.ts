import type { Notice } from '@shared/notices'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import { isBinary } from '../../../base/git/entries'
import type { Hunk } from '../../../base/git/markers'
import { mergeTexts } from '../../../base/git/merge-file'

type Lines = NonNullable<Notice['lines']>

// Enough to find the place; the diff shows the rest.
const MAX_RANGES = 20
const CACHED_RUNS = 10_000

/** One version of a file. Equal ids mean equal bytes. */
export interface Content {
  id: string
  read(): Promise<Buffer>
}

/** A session's change to a file. A missing side is no file. */
export interface FileEdit {
  before?: Content
  after?: Content
}

const NOTHING: Content = { id: '', read: () => Promise.resolve(Buffer.alloc(0)) }

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split(/(?<=\n)/).map((line) => line.replace(/\r?\n$/, ''))
}

/** Where in my version each hunk lies. The merged text also holds their clean edits, so its numbers are only near. */
function rangesIn(mine: string, hunks: readonly Hunk[]): Lines {
  const lines = linesOf(mine)
  let markerLines = 0
  return hunks.slice(0, MAX_RANGES).map((hunk) => {
    const ours = linesOf(hunk.ours)
    const near = hunk.line - 1 - markerLines
    markerLines += 4 + linesOf(hunk.base).length + linesOf(hunk.theirs).length
    const starts = [...lines.keys()].filter((start) => ours.every((line, offset) => lines[start + offset] === line))
    const start = starts.reduce(
      (best, one) => (Math.abs(one - near) < Math.abs(best - near) ? one : best),
      starts[0] ?? 0,
    )
    return { from: start + 1, to: start + Math.max(1, ours.length) }
  })
}

/** Git may check a text out with CRLF and store it with LF, which is no edit of every line. */
function withEndsOf(base: Buffer, text: Buffer): Buffer {
  return base.includes('\r\n') ? text : Buffer.from(text.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
}

/** Dry-run merges of two edits of one file, cached by content. */
export class DryRuns {
  readonly #limit = pLimit(2)
  readonly #known = new LRUCache<string, Promise<Lines | undefined>>({ max: CACHED_RUNS })

  /** The lines of my version that would not merge with theirs: none for a file that conflicts as a whole. */
  async conflictOf(mine: FileEdit, theirs: FileEdit): Promise<Lines | undefined> {
    const ids = [mine.after?.id, theirs.after?.id]
    if (ids[0] === ids[1] || ids[0] === mine.before?.id || ids[1] === theirs.before?.id) return undefined
    if (!mine.after || !theirs.after) return []
    const lines = await this.#merge(mine.before ?? NOTHING, mine.after, theirs.after)
    // With different bases, a conflict from one base alone is with a land in between, not with the other session.
    return lines && (await this.#merge(theirs.before ?? NOTHING, mine.after, theirs.after)) && lines
  }

  #merge(...contents: [base: Content, mine: Content, theirs: Content]): Promise<Lines | undefined> {
    const key = contents.map(({ id }) => id).join()
    const known = this.#known.get(key)
    if (known) return known
    const running = this.#limit(async () => {
      const [base, mine, theirs] = await Promise.all([contents[0].read(), contents[1].read(), contents[2].read()])
      if ([base, mine, theirs].some(isBinary)) return []
      const { hunks } = await mergeTexts({ base, ours: withEndsOf(base, mine), theirs: withEndsOf(base, theirs) })
      return hunks.length > 0 ? rangesIn(mine.toString('latin1'), hunks) : undefined
    })
    this.#known.set(key, running)
    running.catch(() => this.#known.delete(key))
    return running
  }
}
