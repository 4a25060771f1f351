import { Failure } from '@shared/failure'
import { isWithin, joinPath } from '@shared/paths'
import { pendingMerges } from '../../base/git/catch-up'
import { changesBetween } from '../../base/git/diff-tree'
import { type Change, changeTo, type Entry, entryAfter, MODE, sameEntry } from '../../base/git/entries'
import type { Blobs } from '../../base/git/fast-import'
import { type MarkedFile, markedFile } from '../../base/git/marked-file'
import { leftoverMarker, markerLinesIn } from '../../base/git/marker-lines'
import { mergeTexts } from '../../base/git/merge-file'
import type { Merge } from '../../base/git/merge-tree'
import type { Repository } from '../../base/git/repository'
import { cleanPath } from '../../base/workspace/clean-path'
import type { Coordination } from '../../coordination/coordination'
import type { OpenProject } from '../../coordination/targets'
import { withSide, markedContent } from '../build/conflicts'
import { mergeWhole } from '../build/plan'
import { type Changeset, joinedIn, netChanges, type Part } from './changeset'
import type { Draft } from './draft'
import {
  badChange,
  blobIds,
  checkedChanges,
  contentAfter,
  type FileChange,
  isWholeFile,
  modeAfter,
} from './file-change'
import { linesOf, hasAllEdits } from './line-distance'
import { MAX_COMPARED_BYTES } from './starting-version'

/** A change to a conflicted file, or one side of each of its hunks. A file without hunks is taken as that side has it. */
export type Resolution = FileChange | { path: string; take: 'ours' | 'theirs' }

/** For the agent whose conflict somebody else has resolved. */
export function describeResolution(resolution: Resolution): string {
  const { path } = resolution
  if (!('take' in resolution)) return `${path}: ${resolution.delete ? 'deleted' : 'merged by hand'}.`
  return `${path}: ${resolution.take === 'ours' ? "the target's side was kept, not yours" : "your side was kept, not the target's"}.`
}

/** A resolve under way. */
interface Resolving {
  resolutions: ReadonlyMap<string, Resolution>
  draft: Draft
  blobs: Map<string, Buffer>
  isByOperator: boolean
  /** Whether the changeset's agent has read all of this version of a workspace path. */
  hasRead: (path: string, entry: Entry | undefined) => boolean
}

/** A conflicted changeset's content once `resolutions` are applied: its merge with the head that it met. */
export async function resolvedDraft(
  { targets, readVersions }: Coordination,
  changeset: Changeset,
  request: { resolutions: readonly Resolution[]; message: string; blobs: Blobs; isByOperator: boolean },
): Promise<Draft> {
  const { message, isByOperator } = request
  const taken = request.resolutions.filter((one) => 'take' in one).map((one) => ({ ...one, path: cleanPath(one.path) }))
  const written = checkedChanges(request.resolutions.filter((one) => !('take' in one)))
  const resolutions = new Map([...taken, ...written].map((one) => [one.path, one]))
  refuseMismatch(changeset, resolutions)

  const blobs = new Map(request.blobs)
  const { source, sent, mergedFromOlder, agent } = changeset
  const draft: Draft = { source, message, parts: [], files: [], sent, mergedFromOlder, blobs }
  const hasRead: Resolving['hasRead'] = (path, entry) => readVersions.isKnownWhole(agent, path, entry?.oid ?? null)
  for (const old of changeset.parts) {
    const project = targets.project(old.project)
    let part: Part = { ...old, pin: undefined }
    if (old.conflictAt !== undefined) {
      const merge = await mergeWhole(project.repository, old, old.conflictAt, blobs)
      const changes = await resolvedChanges(project, old.conflictAt, merge, {
        resolutions,
        draft,
        blobs,
        isByOperator,
        hasRead,
      })
      const steps = [{ message, changes, joined: joinedIn([...old.steps, merge]) }]
      part = { ...part, base: old.conflictAt, conflictAt: undefined, overrides: [], steps }
    } else if (old.steps.length === 1) part = { ...part, steps: old.steps.map((step) => ({ ...step, message })) }
    const changes = netChanges(part.steps)
    const isMerge = (await pendingMerges(project.repository, part.base)).length > 0
    if (changes.length > 0 || isMerge) draft.parts.push(part)
    for (const { path } of changes) draft.files.push(joinPath(project.path, path))
  }
  return draft
}

function refuseMismatch({ outcome }: Changeset, resolutions: ReadonlyMap<string, Resolution>): void {
  const conflicted = outcome.conflicts?.map((conflict) => conflict.path) ?? []
  const stray = [...resolutions.keys()].find((path) => !conflicted.includes(path))
  if (stray) throw badChange(stray, 'is to a file with no conflict', 'The rest of the changeset lands as it is.')
  const missing = conflicted.filter((path) => !resolutions.has(path))
  if (missing.length === 0) return
  throw new Failure('unresolved', `These files still need a resolution: ${JSON.stringify(missing)}.`, {
    hint: 'Send each whole, or with "delete", or, if you have read_file, with "replace" on the merged file that it shows given "changeset".',
  })
}

async function resolvedChanges(
  project: OpenProject,
  tip: string | null,
  merge: Merge,
  resolving: Resolving,
): Promise<Change[]> {
  const { resolutions } = resolving
  const { repository } = project
  const movedAside = ({ path }: Change): boolean => Object.values(merge.labels).some((id) => path.endsWith(`~${id}`))
  let changes = (await changesBetween(repository, tip, merge.tree)).filter((change) => !movedAside(change))
  for (const { path } of merge.conflicts) {
    const resolution = resolutions.get(joinPath(project.path, path))
    if (!resolution) throw new Failure('unresolved', `${JSON.stringify(path)} still needs a resolution.`)
    const after = changeTo(path, await resolvedEntry(project, merge, path, resolution, resolving))
    const ours = await repository.objects.entry(tip, path)
    if (after.blob !== null && ours?.mode === MODE.folder)
      throw badChange(resolution.path, 'is to what is now a folder')
    changes = changes.filter((change) => (after.blob === null ? change.path !== path : !isWithin(change.path, path)))
    if (ours?.mode !== MODE.folder && !sameEntry(ours, entryAfter(after))) changes.push(after)
  }
  return changes
}

function tooLarge(path: string): Failure {
  return badChange(path, 'is to a file that is too large to be read', 'Resolve it in a worktree.')
}

/** Git keeps one side of a binary file. Any other result holds edits of both, which taking a whole side would drop. */
function isOneSide({ entry, sides }: MarkedFile): boolean {
  return entry.oid === sides.ours?.oid || entry.oid === sides.theirs?.oid
}

async function resolvedEntry(
  { repository }: OpenProject,
  merge: Merge,
  path: string,
  resolution: Resolution,
  { draft, blobs, isByOperator, hasRead }: Resolving,
): Promise<Entry | undefined> {
  const side = (name: 'ours' | 'theirs'): Promise<Entry | undefined> =>
    repository.objects.nonFolder(merge.labels[name], path)
  const store = async (content: Buffer): Promise<string> =>
    (await blobIds(repository, merge.labels.ours, new Map([[path, content]]), blobs)).get(path) ?? ''
  const ours = await side('ours')
  // Any other resolution leaves the agent with the copy that it first sent.
  const noteCopy = (entry: Entry | undefined): void => {
    const others = draft.sent.filter((sent) => sent.path !== resolution.path)
    const copy = { ...changeTo(resolution.path, entry), from: ours?.oid ?? null, sentAt: Date.now() }
    if (!isByOperator) draft.sent = [...others, copy]
  }
  if (!('take' in resolution) && resolution.delete) {
    noteCopy(undefined)
    return undefined
  }
  const merged = await markedFile(repository, merge, path)
  if ('take' in resolution) {
    if (merged && typeof merged.bytes === 'number' && !isOneSide(merged)) throw tooLarge(resolution.path)
    const content = merged && withSide(merged, resolution.take)
    return content ? { mode: merged.entry.mode, oid: await store(content) } : side(resolution.take)
  }

  const before = async (): Promise<Buffer> => {
    const marked = merged ? markedContent(merged) : Buffer.alloc(0)
    if (typeof marked !== 'number') return marked
    throw tooLarge(resolution.path)
  }
  const content = (await contentAfter(resolution, before)) ?? (await before())
  const marker = await leftoverMarker(repository, markerLinesIn(content), merge.stages.get(path) ?? { ours })
  if (marker !== undefined) {
    const message = `${JSON.stringify(resolution.path)} still has conflict markers, such as ${JSON.stringify(marker.slice(0, 80))}.`
    throw new Failure('leftover_markers', message)
  }
  const entry = {
    mode: modeAfter(resolution, merged?.entry ?? ours ?? (await side('theirs'))),
    oid: await store(content),
  }
  const hasSeenAll = isByOperator || hasRead(resolution.path, ours)
  if (hasSeenAll || isWholeFile(resolution)) noteCopy(entry)
  if (hasSeenAll || !merged || !isWholeFile(resolution)) return entry
  const completed = await withUnreadEdits(repository, merged, {
    path: resolution.path,
    content: blobs.get(entry.oid) ?? (await repository.objects.blob(entry.oid)),
  })
  if (!completed) return entry
  draft.mergedFromOlder = [...new Set([...(draft.mergedFromOlder ?? []), resolution.path])]
  return { ...entry, oid: await store(completed) }
}

/**
 * An agent that has seen only a conflict's hunks may resolve them in its own copy, which lacks the target's other edits.
 * Returns that resolution with the missing edits, or nothing if it was made from the merged file.
 */
async function withUnreadEdits(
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
    hint: 'Resolve the merged file, which read_file shows given "changeset". If you lack read_file, withdraw the changeset and land again from a worktree.',
  })
}
