import fs from 'node:fs'
import path from 'node:path'
import { codeOf } from '@shared/failure'
import { joinPath } from '@shared/paths'
import { LRUCache } from 'lru-cache'
import { type Entry, entryAfter, isFile } from '../base/git/entries'
import type { Blobs } from '../base/git/fast-import'
import { statIfPresent } from '../base/git/files'
import { objectId } from '../base/git/repository'
import type { Session } from '../coordination/sessions/session'
import type { OpenProject } from '../coordination/targets'
import type { Content, FileEdit } from '../projects/worktrees/edits/dry-run'
import type { LiveEdits } from '../projects/worktrees/edits/live-edits'
import type { Changeset } from './changesets/changeset'
import type { Changesets } from './changesets/changesets'
import { versionAtStart } from './changesets/sent-versions'
import type { PullRequest } from './pull-requests/pull-request'

// A larger file stays `same_file`. Its land still merges properly.
const MAX_FILE_BYTES = 2 << 20
const CACHED_BYTES = 32 << 20
// File times are coarse: a file that was written this lately may be written again with the same time.
const SETTLED_MS = 50

/** The contents of sessions' edits that have not landed: on disk, in open changesets or on a task's branch. */
export class PresentEdits {
  readonly #files = new LRUCache<string, { stamp: string; size: number; content: Content }>({
    maxSize: CACHED_BYTES,
    sizeCalculation: ({ size }) => size + 200,
  })
  readonly #sentEdits = new WeakMap<Changeset, Map<string, FileEdit>>()

  constructor(
    private readonly edits: LiveEdits,
    private readonly changesets: Changesets,
    private readonly branchChanging: (session: Session, file: string) => PullRequest | undefined,
  ) {}

  /** Nothing for a file that is too large, or that cannot be read now. `inner` is the project's own path. */
  async editOf(session: Session, project: OpenProject, inner: string): Promise<FileEdit | undefined> {
    const file = joinPath(project.path, inner)
    const isOnDisk = session.edited.includes(file) && session.branch === undefined
    const edit = await (isOnDisk ? this.#onDisk(session, project, inner) : this.#sent(session, project, inner, file))
    const { fork, head } = this.branchChanging(session, file) ?? {}
    const pushed = fork && head ? await editBetween(project, fork, head, inner) : undefined
    return edit && pushed ? { before: pushed.before, after: edit.after } : (edit ?? pushed)
  }

  /** A changeset's edit of a file, whether or not its session counts it yet. */
  async sentIn(changeset: Changeset, project: OpenProject, inner: string): Promise<FileEdit | undefined> {
    const file = joinPath(project.path, inner)
    const known = this.#sentEdits.get(changeset)?.get(file)
    if (known) return known
    const part = changeset.parts.find((one) => one.project === project.name)
    const change = part?.steps.flatMap((step) => step.changes).findLast((one) => one.path === inner)
    if (!part || !change) return undefined
    const blobs = this.changesets.blobsOf(changeset)
    const before = entryAfter(await versionAtStart(project, part, inner))
    for (const entry of [before, entryAfter(change)]) if (await isTooLarge(project, entry, blobs)) return undefined
    const edit = {
      before: storedContent(project, before, blobs),
      after: storedContent(project, entryAfter(change), blobs),
    }
    this.#sentEdits.set(changeset, (this.#sentEdits.get(changeset) ?? new Map<string, FileEdit>()).set(file, edit))
    return edit
  }

  async #onDisk(session: Session, project: OpenProject, inner: string): Promise<FileEdit | undefined> {
    const place = await this.edits.placeOf(session, project)
    if (!place) return undefined
    const entry = await project.repository.objects.entry(place.base, inner)
    const algorithm = await project.repository.algorithm()
    if (await isTooLarge(project, entry)) return undefined
    const before = storedContent(project, entry)
    const file = path.join(place.dir, inner)
    const stats = statIfPresent(file)
    if (!stats) return { before }
    if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`
    const known = this.#files.get(file)
    if (known?.stamp === stamp) return { before, after: known.content }
    try {
      const bytes = await fs.promises.readFile(file)
      const content = { id: objectId(algorithm, 'blob', bytes), read: () => Promise.resolve(bytes) }
      if (Date.now() - stats.ctimeMs > SETTLED_MS) this.#files.set(file, { stamp, size: bytes.length, content })
      return { before, after: content }
    } catch (error) {
      // The file is being replaced or cannot be read, so the overlap stays `same_file`.
      if (codeOf(error) === undefined) throw error
      return undefined
    }
  }

  async #sent(session: Session, project: OpenProject, inner: string, file: string): Promise<FileEdit | undefined> {
    const changeset = this.changesets
      .openOf(session.agent)
      .findLast(({ id, files }) => session.pending?.has(id) && files.includes(file))
    return changeset && this.sentIn(changeset, project, inner)
  }
}

/** What became of a file between two commits. Nothing if it is too large. */
export async function editBetween(
  project: OpenProject,
  from: string,
  to: string,
  inner: string,
): Promise<FileEdit | undefined> {
  const [before, after] = await Promise.all([from, to].map((commit) => project.repository.objects.entry(commit, inner)))
  for (const entry of [before, after]) if (await isTooLarge(project, entry)) return undefined
  return { before: storedContent(project, before), after: storedContent(project, after) }
}

/** A blob that git no longer has cannot be read either. */
async function isTooLarge({ repository }: OpenProject, entry: Entry | undefined, blobs?: Blobs): Promise<boolean> {
  if (!entry || !isFile(entry)) return false
  const atHand = blobs?.get(entry.oid) ?? repository.objects.recentBlob(entry.oid)
  const size = atHand?.length ?? (await repository.objects.info(entry.oid))?.size
  return size === undefined || size > MAX_FILE_BYTES
}

function storedContent({ repository }: OpenProject, entry: Entry | undefined, blobs?: Blobs): Content | undefined {
  if (!entry || !isFile(entry)) return undefined
  return { id: entry.oid, read: async () => blobs?.get(entry.oid) ?? repository.objects.blob(entry.oid) }
}
