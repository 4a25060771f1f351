import { Failure } from '@shared/failure'
import type { MarkedFile } from '../../base/git/marked-file'
import { mergeTexts } from '../../base/git/merge-file'
import type { Repository } from '../../base/git/repository'
import { withSide } from '../build/conflicts'
import { linesOf, hasAllEdits } from './line-distance'
import { MAX_COMPARED_BYTES } from './starting-version'

/**
 * An agent that has seen only a conflict's hunks may resolve them in its own copy, which lacks the target's other edits.
 * This gives such a resolution with those edits, and nothing for one that was made from the merged file.
 */
export async function withUnreadEdits(
  { objects }: Repository,
  merged: MarkedFile,
  resolution: { path: string; content: Buffer },
): Promise<Buffer | undefined> {
  const [withEdits, sent] = [withSide(merged, 'theirs'), merged.sides.theirs]
  if (!withEdits || !sent) return undefined
  const copy = await objects.blob(sent.oid)
  if (copy.equals(withEdits)) return undefined
  const isComparable = Math.max(copy.length, withEdits.length, resolution.content.length) <= MAX_COMPARED_BYTES
  if (isComparable && hasAllEdits(linesOf(copy), linesOf(withEdits), linesOf(resolution.content))) return undefined
  const { hunks, below } = await mergeTexts({ base: copy, ours: withEdits, theirs: resolution.content })
  if (hunks.length === 0) return Buffer.from(below, 'latin1')
  throw new Failure('unread_changes', `${JSON.stringify(resolution.path)} would undo edits that you have not read.`, {
    hint: 'Read the merged file with read_file, given "changeset", and resolve that.',
  })
}
