import type { Notice } from '@shared/notices'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import { filesWithDriver } from '../../../base/git/attributes'
import { isBinary } from '../../../base/git/entries'
import { markedFile } from '../../../base/git/marked-file'
import type { Hunk, Side } from '../../../base/git/markers'
import { mergeTexts } from '../../../base/git/merge-file'
import { mergeContents } from '../../../base/git/merge-tree'
import type { Repository } from '../../../base/git/repository'

type Lines = NonNullable<Notice['lines']>

// Enough to find the place; the diff shows the rest.
const MAX_RANGES = 20
const CACHED_RUNS = 10_000
// Asking git for a file's driver starts a process, and attributes seldom change.
const DRIVER_KNOWN_MS = 30_000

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

/** A file, and what decides how it merges. */
interface Site {
  repository: Repository
  path: string
  hasDriver: boolean
  isJoinable: boolean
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

/** The hunks in which a land of one text would conflict with the other: none if the file conflicts as a whole. */
async function hunksOf(site: Site, texts: Record<Side, Buffer>): Promise<Hunk[] | undefined> {
  const { repository, path } = site
  if (site.hasDriver) {
    // Only git can run a driver. That stores the texts in the repository, so other files are spared it.
    const merge = await mergeContents(repository, path, texts)
    return merge.conflicts.length > 0 ? ((await markedFile(repository, merge, path))?.text?.hunks ?? []) : undefined
  }
  if (Object.values(texts).some(isBinary)) return []
  const { hunks } = await mergeTexts(texts)
  const joiner = site.isJoinable && texts.base.length > 0 ? repository.joiner : undefined
  const fits = joiner && Object.values(texts).every(({ length }) => length <= joiner.maxBytes)
  return hunks.length === 0 || (fits && (await joiner.join(path, texts))) ? undefined : hunks
}

/** Dry-run merges of two edits of one file, cached by content. */
export class DryRuns {
  readonly #limit = pLimit(2)
  readonly #known = new LRUCache<string, Promise<Lines | undefined>>({ max: CACHED_RUNS })
  readonly #drivers = new LRUCache<string, Promise<boolean>>({ max: CACHED_RUNS, ttl: DRIVER_KNOWN_MS })

  /** The lines of my version that would not merge with theirs: none for a file that conflicts as a whole. */
  async conflictOf(repository: Repository, path: string, mine: FileEdit, theirs: FileEdit): Promise<Lines | undefined> {
    const ids = [mine.after?.id, theirs.after?.id]
    if (ids[0] === ids[1] || ids[0] === mine.before?.id || ids[1] === theirs.before?.id) return undefined
    if (!mine.after || !theirs.after) return []
    const hasDriver = await remembered(this.#drivers, `${repository.dir}/${path}`, () =>
      this.#limit(async () => (await filesWithDriver(repository, [path])).size > 0),
    )
    const site = { repository, path, hasDriver, isJoinable: repository.joiner?.takes(path) ?? false }
    const lines = await this.#merge(site, mine.before ?? NOTHING, mine.after, theirs.after)
    // With different bases, a conflict from one base alone is with a land in between, not with the other session.
    return lines && (await this.#merge(site, theirs.before ?? NOTHING, mine.after, theirs.after)) && lines
  }

  #merge(site: Site, ...contents: [base: Content, mine: Content, theirs: Content]): Promise<Lines | undefined> {
    const key = [site.path, site.hasDriver, site.isJoinable, ...contents.map(({ id }) => id)].join()
    return remembered(this.#known, key, () =>
      this.#limit(async () => {
        const [base, mine, theirs] = await Promise.all([contents[0].read(), contents[1].read(), contents[2].read()])
        const hunks = await hunksOf(site, { base, ours: withEndsOf(base, mine), theirs: withEndsOf(base, theirs) })
        return hunks && rangesIn(mine.toString('latin1'), hunks)
      }),
    )
  }
}

/** A failure is not remembered. */
function remembered<T>(cache: LRUCache<string, Promise<T>>, key: string, work: () => Promise<T>): Promise<T> {
  const known = cache.get(key)
  if (known) return known
  const running = work()
  cache.set(key, running)
  running.catch(() => cache.delete(key))
  return running
}
