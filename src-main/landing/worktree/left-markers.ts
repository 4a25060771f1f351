import type { Conflict } from '@shared/changesets'
import { Failure } from '@shared/failure'
import { joinPath } from '@shared/paths'
import { type Change, type Entry, entryAfter, isBinary, isFile } from '../../base/git/entries'
import { leftoverMarker, markerLinesIn, markerLinesOf } from '../../base/git/marker-lines'
import { MARKER_SIZE, readMarkers } from '../../base/git/markers'
import { MAX_BLOB_BYTES } from '../../base/git/objects'
import type { Repository } from '../../base/git/repository'
import { gitFields } from '../../base/git/run'
import type { Session } from '../../coordination/sessions/session'
import type { OpenProject } from '../../coordination/targets'
import { regeneratedBy } from '../../projects/merging/lock-files'
import { editsSince } from '../../projects/worktrees/own-work'
import { beforeSyncRef, type Tree } from '../../projects/worktrees/worktree'
import { readableHunks } from '../build/conflicts'

const SYNC_MARKER = /^(<+|[|]+|>+) (ours|base|theirs|[0-9a-f]{7,})/
const PROSE = /\.(mdx?|rst|adoc)$/i

/** Throws if `changes` would land conflict markers, be they from `task_sync`, a stash or any other merge. */
export async function refuseMarkers(
  { repository, path: prefix }: OpenProject,
  session: Session,
  tree: Tree,
  base: string | null,
  changes: Change[],
): Promise<void> {
  const named = (files: string[]): string => files.map((file) => JSON.stringify(joinPath(prefix, file))).join(', ')
  const hint = 'Edit each marked place to what it should be, and land again.'
  const synced = changes.filter((change) => tree.marked.includes(change.path))
  const fromSync = await markedBySync(repository, session, base, synced)
  if (fromSync.length > 0)
    throw new Failure('conflict_markers', `Conflict markers from task_sync are left in ${named(fromSync)}.`, { hint })
  const others: string[] = []
  for (const change of changes)
    if (!synced.includes(change) && (await addsConflict(repository, tree, base, change))) others.push(change.path)
  if (others.length === 0) return
  throw new Failure('conflict_markers', `Conflict markers are left in ${named(others)}.`, {
    hint: `${hint} If they are the file's own text, as in a test's data, add "FILE conflict-marker-size=32" to .gitattributes.`,
  })
}

/** The files that an earlier sync marked, and that still have its markers. */
export async function stillMarked(
  project: OpenProject,
  session: Session,
  tree: Tree,
  base: string | null,
): Promise<Conflict[]> {
  if (tree.marked.length === 0) return []
  const { repository } = project
  const edited = (await editsSince(project, tree, base)).filter(({ path }) => tree.marked.includes(path))
  const left = await markedBySync(repository, session, base, edited)
  const conflicts: Conflict[] = []
  for (const { path, blob } of edited) {
    if (blob === null || !left.includes(path)) continue
    const size = (await repository.objects.info(blob))?.size ?? 0
    const text = size > MAX_BLOB_BYTES ? '' : (await repository.objects.blob(blob)).toString('latin1')
    const hunks = readableHunks(readMarkers(text, { ours: 'ours', base: 'base', theirs: 'theirs' }).hunks)
    const regenerate = regeneratedBy(path)
    conflicts.push({ path: joinPath(project.path, path), kind: 'content', hunks, ...(regenerate && { regenerate }) })
  }
  return conflicts
}

async function markedBySync(
  repository: Repository,
  session: Session,
  base: string | null,
  marked: Change[],
): Promise<string[]> {
  if (marked.length === 0) return []
  const { objects } = repository
  const beforeSync = await objects.idOf(beforeSyncRef(session.id))
  const [oldHead = null] = beforeSync ? (await objects.commit(beforeSync)).parents : []
  const left: string[] = []
  for (const change of marked) {
    const [was, ours, theirs] = await Promise.all(
      [oldHead, base, beforeSync].map((at) => objects.entry(at, change.path)),
    )
    // The markers of an earlier sync may be in the agent's side, and are not its own text.
    const isMended = ![...(await markerLinesOf(repository, theirs)).keys()].some((line) => SYNC_MARKER.test(line))
    const sides = isMended ? { base: was, ours, theirs } : { ours }
    if (await leftoverMarker(repository, await markerLinesOf(repository, entryAfter(change)), sides))
      left.push(change.path)
  }
  return left
}

/** Whether a file has more lines that open or close a conflict than it had, of the length that git would write there. */
async function addsConflict(repository: Repository, tree: Tree, base: string | null, change: Change): Promise<boolean> {
  const now = await fenceLengths(repository, entryAfter(change))
  if (now.length === 0) return false
  const entry = await repository.objects.entry(base, change.path)
  // A new page may show what a conflict looks like.
  if (!entry && PROSE.test(change.path)) return false
  const before = await fenceLengths(repository, entry)
  const [, , stated] = await gitFields(tree.dir, ['check-attr', '-z', 'conflict-marker-size', '--', change.path])
  const size = Number(stated) || MARKER_SIZE
  const count = (lengths: number[]): number => lengths.filter((length) => length === size).length
  return count(now) > count(before)
}

/** The length of each `<<<<<<< label` and `>>>>>>> label` in a text file. */
async function fenceLengths({ objects }: Repository, entry: Entry | undefined): Promise<number[]> {
  if (!entry || !isFile(entry) || (await objects.size(entry.oid)) > MAX_BLOB_BYTES) return []
  const content = await objects.blob(entry.oid)
  if (isBinary(content)) return []
  return [...markerLinesIn(content)].flatMap(([line, count]) =>
    /^[<>]+ /.test(line) ? Array.from({ length: count }, () => line.indexOf(' ')) : [],
  )
}
