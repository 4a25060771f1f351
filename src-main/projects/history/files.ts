import { Failure } from '@shared/failure'
import { joinPath } from '@shared/paths'
import { LRUCache } from 'lru-cache'
import { type Entry, MODE } from '../../base/git/entries'
import { entryIn } from '../../base/git/entry-in'
import type { Repository } from '../../base/git/repository'
import type { OpenProject } from '../../coordination/targets'

// As much as one request can send back.
export const MAX_READ_BYTES = 32 << 20
const blobs = new LRUCache<string, Buffer>({
  maxSize: 24 << 20,
  maxEntrySize: 4 << 20,
  sizeCalculation: (content) => content.length + 256,
})

/** A file or folder of one project, at one commit. */
export interface Place {
  project: OpenProject
  repository: Repository
  /** Null in a repository with no commit yet. */
  commit: string | null
  /** Within the project; empty for all of it. */
  path: string
}

export function workspacePath({ project, path }: Pick<Place, 'project' | 'path'>): string {
  return joinPath(project.path, path)
}

/** What is at a place. A path that leads through anything but folders is refused. */
export function entryAt(place: Place): Promise<Entry | undefined> {
  const { repository, commit, path } = place
  return path === '' ? repository.objects.entry(commit, path) : entryIn(repository, commit, path, workspacePath(place))
}

export function notFound(place: Place): Failure {
  const where = place.commit ? `in commit ${place.commit}` : 'on a branch that has no commit yet'
  return new Failure('not_found', `There is no ${JSON.stringify(workspacePath(place))} ${where}.`, {
    hint: 'These tools read commits, not a checkout. list_files shows what is there; task_sync moves your base.',
  })
}

/** The entry of a file or a symbolic link. */
export async function fileAt(place: Place): Promise<Entry> {
  const entry = await entryAt(place)
  if (!entry) throw notFound(place)
  const name = JSON.stringify(workspacePath(place))
  if (entry.mode === MODE.folder) throw new Failure('not_a_file', `${name} is a folder.`, { hint: 'Use list_files.' })
  if (entry.mode === MODE.submodule) throw new Failure('not_a_file', `${name} is a submodule, at commit ${entry.oid}.`)
  return entry
}

/** A blob's bytes, or only its size if that is over `maxBytes`. */
export async function readBlob({ objects }: Repository, oid: string, maxBytes: number): Promise<Buffer | number> {
  let content = blobs.get(oid)
  if (!content) {
    const size = await objects.size(oid)
    if (size > maxBytes) return size
    // A copy of its own, or the cache would keep the reader's whole buffer alive.
    content = Buffer.allocUnsafeSlow(size)
    ;(await objects.blob(oid)).copy(content)
    blobs.set(oid, content)
  }
  return content.length > maxBytes ? content.length : content
}

/** Up to `count` files at or below a place, in git's order, from the one that follows `after`. */
export async function filesAt(place: Place, count: number, after?: string): Promise<string[]> {
  const files: string[] = []
  let passing = after
  const visit = async (path: string, tree: string): Promise<void> => {
    for (const [name, entry] of await place.repository.objects.tree(tree)) {
      if (files.length === count) return
      const child = joinPath(path, name)
      if (passing === child) passing = undefined
      else if (entry.mode !== MODE.folder) {
        if (passing === undefined) files.push(child)
      } else if (passing === undefined || passing.startsWith(`${child}/`)) await visit(child, entry.oid)
    }
  }
  const entry = await entryAt(place)
  if (entry?.mode === MODE.folder) await visit(place.path, entry.oid)
  else if (entry && after === undefined) files.push(place.path)
  return files
}
