import { codeOf, type Failure } from '@shared/failure'
import { foldersAbove, isWithin, joinPath } from '@shared/paths'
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
import { type Earlier, type SentVersion, sentVersions, versionAtStart } from './sent-versions'
import { isOnItsWay } from './succession'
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
  /** The change could only be made to this edit of `before`, which has not landed. */
  upon?: SentVersion
}

/** A draft from changes that were sent as arguments. */
export async function draftFromChanges(
  { targets, readVersions }: Coordination,
  request: Aim & { agent: string; message: string; changes: readonly FileChange[]; earlier?: readonly Earlier[] },
): Promise<Draft> {
  const { agent, message, session } = request
  const [blobs, goesOnFrom] = [new Map<string, Buffer>(), new Map<string, string | null>()]
  const draft: Draft = { source: 'arguments', message, parts: [], files: [], sent: [], blobs, goesOnFrom }
  const undone: string[] = []
  for (const { project, items } of byProject(targets, checkedChanges(request.changes))) {
    const footing = await footingIn(targets, project, request)
    const starts = request.base === undefined ? new StartingVersions(project, readVersions, agent, session) : undefined
    const sent = sentVersions(request.earlier ?? [], project.name, footing.ref)
    const edits = await editsIn(project, footing.base, items, starts, sent)
    const contents = new Map(edits.flatMap(({ inner, content }) => (content ? [[inner, content] as const] : [])))
    const ids = await blobIds(project.repository, footing.base, contents, blobs)
    const changes: Change[] = []
    const overrides: Change[] = []
    for (const { change, inner, atBase, before, isCopy, upon } of edits) {
      const edited = upon ? entryAfter(upon.change) : before
      const blob = change.delete ? null : (ids.get(inner) ?? edited?.oid ?? null)
      const after = { path: inner, mode: modeAfter(change, edited), blob }
      const path = joinPath(project.path, inner)
      if (!sameEntry(before, atBase)) (draft.mergedFromOlder ??= []).push(path)
      if (sameEntry(entryAfter(after), before)) {
        // To send a file as it was takes back the session's edit that would land by itself.
        const isMine = ({ earlier }: SentVersion): boolean => earlier.session === session?.id && isOnItsWay(earlier)
        const waiting = upon ?? sent.get(inner)?.findLast(isMine)
        if (!waiting) continue
        undone.push(waiting.earlier.id)
        goesOnFrom.set(path, waiting.earlier.id)
      } else if (upon || change.replace) goesOnFrom.set(path, upon?.earlier.id ?? null)
      changes.push(after)
      draft.files.push(path)
      if (!sameEntry(before, atBase)) overrides.push(changeTo(inner, before))
      if (isCopy)
        draft.sent.push({
          path,
          mode: after.mode,
          blob,
          from: before?.oid ?? null,
          isPatched: change.replace !== undefined,
        })
    }
    await refuseBadNewPaths(project, footing.base, changes)
    if (changes.length > 0) draft.parts.push({ overrides, steps: [{ message, changes }], ...footing })
  }
  if (draft.files.length > undone.length) return draft
  throw nothingToLand(
    'each file is as it was in the version that you started from',
    undone.length > 0
      ? `Your ${undone[0]} still has its edits. To take them back, withdraw it, and send what should stay.`
      : 'That is a version you read or landed, or that of a base of your session. To put an old version back, name the head as "base".',
  )
}

function noSuchFile(path: string): Failure {
  return badChange(path, 'is to a file that does not exist at your base')
}

async function editsIn(
  project: OpenProject,
  base: string | null,
  items: readonly (FileChange & { inner: string })[],
  starts: StartingVersions | undefined,
  sent: ReadonlyMap<string, SentVersion[]>,
): Promise<Edit[]> {
  const { repository } = project
  const { objects } = repository
  const deleted = new Set(items.filter((item) => item.delete).map((item) => item.inner))
  const written = new Set(items.filter((item) => !item.delete).map((item) => item.inner))
  const edits = new Map<string, Edit>()
  for (const change of items) {
    const { path, inner } = change
    if (inner === '') throw badChange(path, "names a project's own folder")
    const makesWay = foldersAbove(inner).some((above) => deleted.has(above))
    const atBase = makesWay ? await objects.entry(base, inner) : await entryIn(repository, base, inner, path)
    // A folder goes with the files that the agent's open changesets add to it.
    const sentBelow = change.delete ? [...sent].filter(([file]) => file !== inner && isWithin(file, inner)) : []
    let hasSentFiles = false
    for (const [file, versions] of sentBelow) {
      const edit =
        !written.has(file) && (await editOfSent(project, { change, inner: file, atBase: undefined }, versions))
      if (!edit || edit.before) continue
      edits.set(file, edit)
      hasSentFiles = true
    }
    if (!atBase && hasSentFiles) continue
    if (atBase?.mode === MODE.folder && change.delete) {
      for await (const [file, entry] of objects.walk(atBase.oid, inner)) {
        if (written.has(file) || deleted.has(file)) continue
        const before = starts ? await starts.ofFileInDeletedFolder(file, entry) : entry
        edits.set(file, { change, inner: file, atBase: entry, before, isCopy: true })
      }
      continue
    }
    if (atBase && !isFile(atBase) && !change.delete)
      throw badChange(path, `is to ${NOT_FILES[atBase.mode]}, not a file`)
    const place = { change, inner, atBase }
    const edit = await editOfBranch(project, place, starts).catch(async (error: unknown) => {
      const ofSent = !isWholeFile(change) && (await editOfSent(project, place, sent.get(inner) ?? []))
      if (!ofSent) throw error
      return ofSent
    })
    edits.set(inner, edit)
  }
  return [...edits.values()]
}

type Place = Pick<Edit, 'change' | 'inner' | 'atBase'>

async function editOfBranch(project: OpenProject, place: Place, starts: StartingVersions | undefined): Promise<Edit> {
  const { change, inner, atBase } = place
  const content = await contentAfter(change, () => contentToReplaceIn(project, change.path, atBase))
  let before = atBase
  if (starts && change.delete) before = await starts.ofDeletion(inner, atBase)
  else if (starts && content && isWholeFile(change)) before = await starts.ofWholeFile(inner, atBase, content)
  if (!before && !isWholeFile(change)) throw noSuchFile(change.path)
  const isCopy = isWholeFile(change) || change.delete === true || starts?.isKnownWhole(inner, atBase) === true
  return { change, inner, atBase, before, content, isCopy }
}

/** The change made to the newest of the agent's unlanded versions that it fits, if any. */
async function editOfSent(project: OpenProject, place: Place, sent: readonly SentVersion[]): Promise<Edit | undefined> {
  const { change, inner } = place
  for (const upon of sent.toReversed()) {
    const entry = entryAfter(upon.change)
    if (!entry || !isFile(entry)) return undefined
    const read = async (): Promise<Buffer> =>
      upon.earlier.blobs.get(entry.oid) ?? contentToReplaceIn(project, change.path, entry)
    try {
      const content = await contentAfter(change, read)
      const before = entryAfter(await versionAtStart(project, upon.part, inner))
      return { ...place, before, content, isCopy: false, upon }
    } catch (error) {
      if (codeOf(error) !== 'replace_failed') throw error
    }
  }
  return undefined
}

async function contentToReplaceIn(
  { repository }: OpenProject,
  path: string,
  entry: Entry | undefined,
): Promise<Buffer> {
  if (!entry) throw noSuchFile(path)
  if ((await repository.objects.size(entry.oid)) <= MAX_BLOB_BYTES) return repository.objects.blob(entry.oid)
  throw badChange(path, `is a "replace" in a file of over ${MAX_BLOB_BYTES >> 20} MiB`, 'Edit it in a worktree.')
}
