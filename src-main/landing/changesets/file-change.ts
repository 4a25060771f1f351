import { Failure } from '@shared/failure'
import { foldersAbove } from '@shared/paths'
import { addWithAttributes } from '../../base/git/attributes'
import { type Entry, MODE } from '../../base/git/entries'
import { objectId, type Repository } from '../../base/git/repository'
import { cleanPath } from '../../base/workspace/clean-path'
import { applyReplacements, type Replacement } from './replace'

/** A change to one file, as an agent writes it. */
export interface FileChange {
  path: string
  content?: string
  content_base64?: string
  replace?: Replacement[]
  delete?: boolean
  executable?: boolean
}

export function badChange(path: string, problem: string, hint?: string): Failure {
  return new Failure('bad_change', `The change to ${JSON.stringify(path)} ${problem}.`, { hint })
}

/** Cleans the changes' paths, and refuses changes that contradict each other. */
export function checkedChanges(changes: readonly FileChange[]): FileChange[] {
  const byPath = new Map<string, FileChange>()
  for (const change of changes) {
    const path = cleanPath(change.path)
    const ways = [change.content, change.content_base64, change.replace, change.delete || undefined]
    const given = ways.filter((way) => way !== undefined).length
    if (given > 1 || (given === 0 && change.executable === undefined))
      throw badChange(path, 'needs exactly one of content, content_base64, replace and delete')
    if (change.path.endsWith('/') && !change.delete) throw badChange(change.path, 'names a folder, not a file')
    if (byPath.has(path)) throw badChange(path, 'comes twice', 'Send one change for each file.')
    byPath.set(path, { ...change, path })
  }
  for (const { path, delete: deleted } of byPath.values()) {
    const file = deleted
      ? undefined
      : foldersAbove(path).find((above) => byPath.has(above) && !byPath.get(above)?.delete)
    if (file) throw badChange(path, `leads through ${JSON.stringify(file)}, which this changeset makes a file`)
  }
  return [...byPath.values()]
}

export function isWholeFile(change: FileChange): boolean {
  return change.content !== undefined || change.content_base64 !== undefined
}

/** What the file holds afterwards. Nothing if it is deleted, or if only its mode changes. */
export async function contentAfter(change: FileChange, before: () => Promise<Buffer>): Promise<Buffer | undefined> {
  if (change.content !== undefined) return Buffer.from(change.content)
  if (change.replace) return applyReplacements(change.path, await before(), change.replace)
  if (change.content_base64 === undefined) return undefined
  const written = change.content_base64.replace(/\s/g, '').replace(/={1,2}$/, '')
  if (/[^\w+/-]/.test(written) || written.length % 4 === 1)
    throw badChange(change.path, 'has content_base64 that is not base64')
  return Buffer.from(written, 'base64')
}

export function modeAfter({ executable }: FileChange, before: Entry | undefined): string {
  return (executable ?? before?.mode === MODE.executable) ? MODE.executable : MODE.file
}

/** The blob ids that `git add` would give `files`. Contents that git does not have yet are put in `blobs`. */
export async function blobIds(
  repository: Repository,
  base: string | null,
  files: ReadonlyMap<string, Buffer>,
  blobs: Map<string, Buffer>,
): Promise<Map<string, string>> {
  const added = await addWithAttributes(repository, base, files)
  if (added) return added
  const algorithm = await repository.algorithm()
  const ids = new Map<string, string>()
  for (const [path, content] of files) {
    const oid = objectId(algorithm, 'blob', content)
    ids.set(path, oid)
    blobs.set(oid, content)
  }
  return ids
}
