import { Failure } from '@shared/failure'
import { isWithin, joinPath } from '@shared/paths'
import type { OpenProject, Targets } from '../../coordination/targets'
import { changesBetween } from '../../git/diff-tree'
import { type Change, changeTo, type Entry, entryAfter, MODE, sameEntry } from '../../git/entries'
import type { Blobs } from '../../git/fast-import'
import { countMarkers } from '../../git/markers'
import type { Merge } from '../../git/merge-tree'
import { cleanPath } from '../../workspace/clean-path'
import { markedFile } from '../build/conflicts'
import { mergeWhole } from '../build/plan'
import { type Changeset, netChanges, type Part } from './changeset'
import type { Draft } from './draft'
import { badChange, blobIds, checkedChanges, contentAfter, type FileChange, modeAfter } from './file-change'

/** A change to a conflicted file, or one side of it as it is. */
export type Resolution = FileChange | { path: string; take: 'ours' | 'theirs' }

/** A conflicted changeset's content once `resolutions` are applied: its merge with the head that it met. */
export async function resolvedDraft(
  targets: Targets,
  changeset: Changeset,
  request: { resolutions: readonly Resolution[]; message: string; blobs: Blobs },
): Promise<Draft> {
  const { message } = request
  const taken = request.resolutions.filter((one) => 'take' in one).map((one) => ({ ...one, path: cleanPath(one.path) }))
  const written = checkedChanges(request.resolutions.filter((one) => !('take' in one)))
  const resolutions = new Map([...taken, ...written].map((one) => [one.path, one]))
  refuseMismatch(changeset, resolutions)

  const blobs = new Map(request.blobs)
  const sent = changeset.sent.filter(({ path }) => !resolutions.has(path))
  const draft: Draft = { source: changeset.source, message, parts: [], files: [], sent, blobs }
  for (const old of changeset.parts) {
    const project = targets.project(old.project)
    let part: Part = { ...old, pin: undefined }
    if (old.conflictAt !== undefined) {
      const changes = await resolvedChanges(project, old, resolutions, draft, blobs)
      part = { ...part, base: old.conflictAt, conflictAt: undefined, overrides: [], steps: [{ message, changes }] }
    } else if (old.steps.length === 1) part.steps = old.steps.map((step) => ({ ...step, message }))
    const changes = netChanges(part.steps)
    if (changes.length > 0) draft.parts.push(part)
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
    hint: 'Send each whole, or with "replace" on the merged file that read_file shows given "changeset", or with "delete".',
  })
}

async function resolvedChanges(
  project: OpenProject,
  part: Part,
  resolutions: ReadonlyMap<string, Resolution>,
  draft: Draft,
  blobs: Map<string, Buffer>,
): Promise<Change[]> {
  const { repository } = project
  const tip = part.conflictAt ?? null
  const merge = await mergeWhole(repository, part, tip, blobs)
  const movedAside = ({ path }: Change): boolean => Object.values(merge.labels).some((id) => path.endsWith(`~${id}`))
  let changes = (await changesBetween(repository, tip, merge.tree)).filter((change) => !movedAside(change))
  for (const { path } of merge.conflicts) {
    const resolution = resolutions.get(joinPath(project.path, path))
    if (!resolution) throw new Failure('unresolved', `${JSON.stringify(path)} still needs a resolution.`)
    const after = changeTo(path, await resolvedEntry(project, merge, path, resolution, blobs))
    const ours = await repository.objects.entry(tip, path)
    if (after.blob !== null && ours?.mode === MODE.folder)
      throw badChange(resolution.path, 'is to what is now a folder')
    changes = changes.filter((change) => (after.blob === null ? change.path !== path : !isWithin(change.path, path)))
    if (ours?.mode !== MODE.folder && !sameEntry(ours, entryAfter(after))) changes.push(after)
    if (!('take' in resolution)) draft.sent.push({ ...after, path: resolution.path })
  }
  return changes
}

async function resolvedEntry(
  { repository }: OpenProject,
  merge: Merge,
  path: string,
  resolution: Resolution,
  blobs: Map<string, Buffer>,
): Promise<Entry | undefined> {
  const { objects } = repository
  const side = async (name: 'ours' | 'theirs'): Promise<Entry | undefined> => {
    const entry = await objects.entry(merge.labels[name], path)
    return entry?.mode === MODE.folder ? undefined : entry
  }
  if ('take' in resolution) return side(resolution.take)
  if (resolution.delete) return undefined
  const merged = await markedFile(repository, merge, path)
  const before = (): Promise<Buffer> => Promise.resolve(merged?.content ?? Buffer.alloc(0))
  const content = (await contentAfter(resolution, before)) ?? (await before())
  // A file may hold such lines as its own text, as a guide to merging does.
  const sides = [await side('ours'), await side('theirs')].filter((entry) => entry !== undefined)
  const own = await Promise.all(sides.map(async ({ oid }) => countMarkers((await objects.blob(oid)).toString())))
  if (countMarkers(content.toString()) > Math.max(0, ...own))
    throw new Failure('leftover_markers', `${JSON.stringify(resolution.path)} still has conflict markers.`)
  const oid = (await blobIds(repository, merge.labels.ours, new Map([[path, content]]), blobs)).get(path) ?? ''
  return { mode: modeAfter(resolution, merged?.entry ?? sides[0]), oid }
}
