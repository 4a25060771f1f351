import type { Conflict } from '@shared/changesets'
import { joinPath } from '@shared/paths'
import type { OpenProject } from '../../coordination/targets'
import { type Entry, isBinary, isFile, MODE } from '../../git/entries'
import { readMarkers } from '../../git/markers'
import type { Merge } from '../../git/merge-tree'
import type { Repository } from '../../git/repository'

// A hunk is there to be read. The whole file is a `read_file` away.
const MAX_HUNK_SIDE_LENGTH = 16 << 10
const MAX_HUNKS = 200

export interface MarkedFile {
  entry: Entry
  content: Buffer
  hunks: Conflict['hunks']
}

/** A file as a merge left it, with markers named `ours`, `base` and `theirs` if it has any. */
export async function markedFile({ objects }: Repository, merge: Merge, path: string): Promise<MarkedFile | undefined> {
  let entry: Entry | undefined = { mode: MODE.folder, oid: merge.tree }
  for (const name of path.split('/'))
    entry = entry?.mode === MODE.folder ? (await objects.tree(entry.oid)).get(name) : undefined
  if (!entry || !isFile(entry)) return undefined
  const content = await objects.blob(entry.oid)
  if (isBinary(content)) return { entry, content, hunks: [] }
  const { text, hunks } = readMarkers(content.toString('latin1'), merge.labels)
  const readable = (side: string): string => Buffer.from(side.slice(0, MAX_HUNK_SIDE_LENGTH), 'latin1').toString()
  return {
    entry,
    content: Buffer.from(text, 'latin1'),
    hunks: hunks.slice(0, MAX_HUNKS).map(({ line, base, ours, theirs }) => ({
      line,
      base: readable(base),
      ours: readable(ours),
      theirs: readable(theirs),
    })),
  }
}

export function conflictsOf(project: OpenProject, merge: Merge): Promise<Conflict[]> {
  return Promise.all(
    merge.conflicts.map(async ({ path, kind }) => ({
      path: joinPath(project.path, path),
      kind,
      hunks: (await markedFile(project.repository, merge, path))?.hunks ?? [],
    })),
  )
}
