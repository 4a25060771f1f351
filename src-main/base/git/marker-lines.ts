import { type Entry, isFile } from './entries'
import { MARKER_SIZE, type Side } from './markers'
import type { Repository } from './repository'
import { runGit } from './run'

// Of the rows of `=`, only one as long as the separator counts: the others underline headings.
const MARKER_LINE = `^((<{${MARKER_SIZE},}|[|]{${MARKER_SIZE},}|>{${MARKER_SIZE},})( .*)?|={${MARKER_SIZE}})\r?$`
const MAX_LISTED_BYTES = 4 << 20

/** How often each line that looks like a conflict marker occurs. */
type MarkerLines = Map<string, number>

export function markerLinesIn(content: Buffer): MarkerLines {
  const counts: MarkerLines = new Map()
  for (const [found] of content.toString('latin1').matchAll(new RegExp(MARKER_LINE, 'gm'))) {
    const line = found.trimEnd()
    counts.set(line, (counts.get(line) ?? 0) + 1)
  }
  return counts
}

/** Counts the marker lines of a stored file. Git does the reading, so the file may have any size. */
export async function markerLinesOf({ dir }: Repository, entry: Entry | undefined): Promise<MarkerLines> {
  if (!entry || !isFile(entry)) return new Map()
  const args = ['grep', '-I', '-h', '--no-line-number', '--no-column', '--no-color', '-E', '-e', MARKER_LINE, entry.oid]
  const options = { expect: [1], cutAfterBytes: MAX_LISTED_BYTES, env: { LC_ALL: 'C' } }
  return markerLinesIn((await runGit(dir, args, options)).stdout)
}

/** A marker in a resolved file that is not its own text, as it may be in a guide to merging or under a heading. */
export async function leftoverMarker(
  repository: Repository,
  resolved: MarkerLines,
  sides: Partial<Record<Side, Entry>>,
): Promise<string | undefined> {
  if (resolved.size === 0) return undefined
  const own = await Promise.all([sides.base, sides.ours, sides.theirs].map((side) => markerLinesOf(repository, side)))
  for (const [line, count] of resolved) {
    const [base = 0, ours = 0, theirs = 0] = own.map((lines) => lines.get(line) ?? 0)
    if (count > Math.max(ours, theirs, ours + theirs - base)) return line
  }
  return undefined
}
