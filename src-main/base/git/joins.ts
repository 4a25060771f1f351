import type { Join, JoinedFile } from '@shared/joins'
import { filesWithDriver } from './attributes'
import { type Change, type Entry, isFile } from './entries'
import { writeCommit } from './fast-import'
import type { Side } from './markers'
import type { Merge } from './merge-tree'
import { objectId, type Repository } from './repository'

/** Merges a text that git's merge by lines leaves in conflict. */
export interface Joiner {
  /** The size of the largest file that it takes. */
  maxBytes: number
  takes(path: string): boolean
  /** Nothing if the conflict stays. */
  join(path: string, texts: Record<Side, Buffer>): Promise<{ content: Buffer; joins: Join[] } | undefined>
}

/** A merge of git's, less the conflicts that the repository's joiner resolves. A merge driver's verdict stands. */
export async function withJoins(repository: Repository, merge: Merge): Promise<Merge> {
  const { joiner, objects } = repository
  const paths = merge.conflicts.flatMap(({ path, kind }) => (kind === 'content' && joiner?.takes(path) ? path : []))
  if (!joiner || paths.length === 0) return merge
  const read = async (entry: Entry): Promise<Buffer | undefined> =>
    isFile(entry) && (await objects.size(entry.oid)) <= joiner.maxBytes ? objects.blob(entry.oid) : undefined

  const driven = await filesWithDriver(repository, paths)
  const joined: JoinedFile[] = []
  const changes: Change[] = []
  const blobs = new Map<string, Buffer>()
  for (const path of paths) {
    const entries = merge.stages.get(path)
    if (driven.has(path) || !entries?.base || !entries.ours || !entries.theirs) continue
    const [base, ours, theirs] = await Promise.all([entries.base, entries.ours, entries.theirs].map(read))
    const result = base && ours && theirs && (await joiner.join(path, { base, ours, theirs }))
    if (!result) continue
    const blob = objectId(await repository.algorithm(), 'blob', result.content)
    const { mode } = entries.ours.mode === entries.base.mode ? entries.theirs : entries.ours
    blobs.set(blob, result.content)
    changes.push({ path, mode, blob })
    joined.push({ path, joins: result.joins })
  }
  if (joined.length === 0) return merge

  const commit = await writeCommit(repository, { parent: null, tree: merge.tree, changes, message: 'joined' }, blobs)
  const isOpen = (path: string): boolean => !joined.some((one) => one.path === path)
  return {
    tree: await objects.treeOf(commit),
    conflicts: merge.conflicts.filter(({ path }) => isOpen(path)),
    stages: new Map([...merge.stages].filter(([path]) => isOpen(path))),
    labels: merge.labels,
    joined,
  }
}
