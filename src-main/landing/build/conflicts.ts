import { isUtf8 } from 'node:buffer'
import type { Conflict } from '@shared/changesets'
import type { MergedView } from '@shared/merged-file'
import { joinPath } from '@shared/paths'
import { type MarkedFile, markedFile } from '../../base/git/marked-file'
import { type Hunk, markerNumbers, withMarkers } from '../../base/git/markers'
import type { Merge } from '../../base/git/merge-tree'
import type { OpenProject } from '../../coordination/targets'
import { regeneratedBy } from '../../projects/merging/lock-files'

// A hunk is there to be read. The whole file is a `read_file` away.
const MAX_HUNK_SIDE_LENGTH = 16 << 10
const MAX_HUNKS = 200

/** The file with any markers named `ours`, `base` and `theirs`, or only its size if it is too large to read. */
export function markedContent({ bytes, text }: MarkedFile): Buffer | number {
  return text ? Buffer.from(withMarkers(text), 'latin1') : bytes
}

/** What the window needs to resolve a file hunk by hunk, if that can be done. */
export function mergedView(file: MarkedFile | undefined): MergedView {
  const content = file?.text && Buffer.from(withMarkers(file.text), 'latin1')
  if (!file) return {}
  if (!file.text || !content || !isUtf8(content))
    return { lacking: (['ours', 'theirs'] as const).filter((side) => !file.sides[side]) }
  return { content: content.toString(), markers: markerNumbers(file.text), unended: file.unended }
}

/** The file with one side chosen in each hunk, and all that merged cleanly. */
export function withSide({ text, unended }: MarkedFile, side: 'ours' | 'theirs'): Buffer | undefined {
  if (!text) return undefined
  const whole = text.hunks.map((hunk) => hunk.above + hunk[side]).join('') + text.below
  return Buffer.from(unended.includes(side) ? whole.replace(/\r?\n$/, '') : whole, 'latin1')
}

export function readableHunks(hunks: readonly Hunk[]): Conflict['hunks'] {
  const readable = (side: string): string => Buffer.from(side.slice(0, MAX_HUNK_SIDE_LENGTH), 'latin1').toString()
  return hunks.slice(0, MAX_HUNKS).map(({ line, base, ours, theirs }) => ({
    line,
    base: readable(base),
    ours: readable(ours),
    theirs: readable(theirs),
  }))
}

export async function conflictsOf(project: OpenProject, merge: Merge): Promise<Conflict[]> {
  const conflicts: Conflict[] = []
  // In turn, so that only one file is in memory.
  for (const { path, kind } of merge.conflicts) {
    const all = (await markedFile(project.repository, merge, path))?.text?.hunks ?? []
    const regenerate = regeneratedBy(path)
    const onlyAdds = merge.stages.get(path)?.base && all.length > 0 && all.every(({ base }) => base === '')
    const advice = regenerate ? { regenerate } : onlyAdds && { proposal: 'keep_both' as const }
    conflicts.push({ path: joinPath(project.path, path), kind, hunks: readableHunks(all), ...advice })
  }
  return conflicts
}
