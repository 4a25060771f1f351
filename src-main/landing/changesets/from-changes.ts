import type { Failure } from '@shared/failure'
import { foldersAbove, joinPath } from '@shared/paths'
import type { Coordination } from '../../coordination/coordination'
import type { OpenProject } from '../../coordination/targets'
import { type Change, changeTo, type Entry, entryAfter, isFile, MODE, sameEntry } from '../../base/git/entries'
import { entryIn } from '../../base/git/entry-in'
import { MAX_BLOB_BYTES } from '../../base/git/objects'
import { type Aim, byProject, type Draft, footingIn, nothingToLand } from './draft'
import {
  badChange,
  blobIds,
  checkedChanges,
  contentAfter,
  type FileChange,
  isWholeFile,
  modeAfter,
} from './file-change'
import { StartingVersions } from './starting-version'
import { refuseBadNewPaths } from '../build/new-paths'

const NOT_FILES: Record<string, string> = {
  [MODE.folder]: 'a folder',
  [MODE.link]: 'a symbolic link',
  [MODE.submodule]: 'a submodule',
}

/** One file's change, beside the versions that it starts from. */
interface Edit {
  change: FileChange
  inner: string
  atBase: Entry | undefined
  /** The version that the agent changed. */
  before: Entry | undefined
  content?: Buffer
  /** The agent's own copy is now the result. */
  isCopy: boolean
}

/** A draft from changes that were sent as arguments. */
export async function draftFromChanges(
  { targets, readVersions }: Coordination,
  request: Aim & { agent: string; message: string; changes: readonly FileChange[] },
): Promise<Draft> {
  const { agent, message } = request
  const blobs = new Map<string, Buffer>()
  const draft: Draft = { source: 'arguments', message, parts: [], files: [], sent: [], blobs }
  for (const { project, items } of byProject(targets, checkedChanges(request.changes))) {
    const footing = await footingIn(targets, project, request)
    const starts =
      request.base === undefined ? new StartingVersions(project, readVersions, agent, request.session) : undefined
    const edits = await editsIn(project, footing.base, items, starts)
    const contents = new Map(edits.flatMap(({ inner, content }) => (content ? [[inner, content] as const] : [])))
    const ids = await blobIds(project.repository, footing.base, contents, blobs)
    const changes: Change[] = []
    const overrides: Change[] = []
    for (const { change, inner, atBase, before, isCopy } of edits) {
      const blob = change.delete ? null : (ids.get(inner) ?? before?.oid ?? null)
      const after = { path: inner, mode: modeAfter(change, before), blob }
      const path = joinPath(project.path, inner)
      if (!sameEntry(before, atBase)) (draft.mergedFromOlder ??= []).push(path)
      if (sameEntry(entryAfter(after), before)) continue
      changes.push(after)
      draft.files.push(path)
      if (!sameEntry(before, atBase)) overrides.push(changeTo(inner, before))
      if (isCopy)
        draft.sent.push({ ...after, path, from: before?.oid ?? null, isPatched: change.replace !== undefined })
    }
    await refuseBadNewPaths(project, footing.base, changes)
    if (changes.length > 0) draft.parts.push({ ...footing, overrides, steps: [{ message, changes }] })
  }
  if (draft.parts.length > 0) return draft
  throw nothingToLand(
    'each file is as it was in the version that you started from',
    'That is a version you read or landed, or that of a base of your session. To put an old version back, name the head as "base".',
  )
}

function noSuchFile(path: string): Failure {
  return badChange(path, 'is to a file that does not exist at your base')
}

async function editsIn(
  { repository }: OpenProject,
  base: string | null,
  items: readonly (FileChange & { inner: string })[],
  starts: StartingVersions | undefined,
): Promise<Edit[]> {
  const { objects } = repository
  const deleted = new Set(items.filter((item) => item.delete).map((item) => item.inner))
  const written = new Set(items.filter((item) => !item.delete).map((item) => item.inner))
  const edits = new Map<string, Edit>()
  for (const change of items) {
    const { path, inner } = change
    if (inner === '') throw badChange(path, "names a project's own folder")
    const makesWay = foldersAbove(inner).some((above) => deleted.has(above))
    const atBase = makesWay ? await objects.entry(base, inner) : await entryIn(repository, base, inner, path)
    if (atBase?.mode === MODE.folder && change.delete) {
      for await (const [file, entry] of objects.walk(atBase.oid, inner)) {
        if (written.has(file)) continue
        const before = starts ? await starts.ofDeletion(file, entry) : entry
        edits.set(file, { change, inner: file, atBase: entry, before, isCopy: true })
      }
      continue
    }
    if (atBase && !isFile(atBase) && !change.delete)
      throw badChange(path, `is to ${NOT_FILES[atBase.mode]}, not a file`)

    const content = await contentAfter(change, async () => {
      if (!atBase) throw noSuchFile(path)
      if ((await objects.size(atBase.oid)) <= MAX_BLOB_BYTES) return objects.blob(atBase.oid)
      throw badChange(path, `is a "replace" in a file of over ${MAX_BLOB_BYTES >> 20} MiB`, 'Edit it in a worktree.')
    })
    let before = atBase
    if (starts && change.delete) before = await starts.ofDeletion(inner, atBase)
    else if (starts && content && isWholeFile(change)) before = await starts.ofWholeFile(inner, atBase, content)
    if (!before && !isWholeFile(change)) throw noSuchFile(path)
    const isCopy = isWholeFile(change) || change.delete === true || starts?.isKnownWhole(inner, atBase) === true
    edits.set(inner, { change, inner, atBase, before, content, isCopy })
  }
  return [...edits.values()]
}
