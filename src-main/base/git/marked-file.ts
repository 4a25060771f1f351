import { type Entry, isBinary, isFile, MODE } from './entries'
import { escapeSeparators, type MarkedText, readMarkers, type Side, unescapeSeparators } from './markers'
import { type Merge, mergeContents } from './merge-tree'
import { MAX_BLOB_BYTES } from './objects'
import type { Repository } from './repository'

/** A file as a merge left it. */
export interface MarkedFile {
  entry: Entry
  /** The versions that were merged, if it is conflicted. */
  sides: Partial<Record<Side, Entry>>
  /** The content, or only its size if the file is too large to read. */
  bytes: Buffer | number
  /** Set if the file has hunks. One character for each byte, so that any encoding is kept. */
  text?: MarkedText
  /** The sides that end in its last hunk with no line end. Git adds one before the marker that follows. */
  unended: ('ours' | 'theirs')[]
}

export async function markedFile(repository: Repository, merge: Merge, path: string): Promise<MarkedFile | undefined> {
  const file = await readMerged(repository, merge, path)
  if (!file?.text) return file
  if (file.text.isAmbiguous) file.text = (await mergeEscaped(repository, merge, path)) ?? file.text
  for (const side of file.text.below === '' ? (['ours', 'theirs'] as const) : []) {
    const text = await textOfSide(repository, merge, path, side)
    if (text && !text.endsWith('\n')) file.unended.push(side)
  }
  return file
}

async function textOfSide({ objects }: Repository, merge: Merge, path: string, side: Side): Promise<string> {
  const entry = merge.stages.get(path)?.[side]
  const isReadable = entry && isFile(entry) && (await objects.size(entry.oid)) <= MAX_BLOB_BYTES
  return isReadable ? (await objects.blob(entry.oid)).toString('latin1') : ''
}

async function readMerged({ objects }: Repository, merge: Merge, path: string): Promise<MarkedFile | undefined> {
  let entry: Entry | undefined = { mode: MODE.folder, oid: merge.tree }
  for (const name of path.split('/'))
    entry = entry?.mode === MODE.folder ? (await objects.tree(entry.oid)).get(name) : undefined
  if (!entry || !isFile(entry)) return undefined
  const [sides, size] = [merge.stages.get(path) ?? {}, await objects.size(entry.oid)]
  if (size > MAX_BLOB_BYTES) return { entry, sides, bytes: size, unended: [] }
  const bytes = await objects.blob(entry.oid)
  const text = isBinary(bytes) ? undefined : readMarkers(bytes.toString('latin1'), merge.labels)
  return { entry, sides, bytes, unended: [], ...(text?.hunks.length && { text }) }
}

/** Merges one file again, with none of its own lines looking like git's separator. */
async function mergeEscaped(repository: Repository, merge: Merge, path: string): Promise<MarkedText | undefined> {
  const side = async (name: Side): Promise<Buffer> =>
    Buffer.from(escapeSeparators(await textOfSide(repository, merge, path, name)), 'latin1')
  const contents = { base: await side('base'), ours: await side('ours'), theirs: await side('theirs') }
  const escaped = await readMerged(repository, await mergeContents(repository, path, contents), path)
  return escaped?.text && unescapeSeparators(escaped.text)
}
