// A catch-up commit stands for a merge that has not landed yet. Its first parent is the work, and its second is what
// the work takes in. A file that did not merge has the second parent's version, so that resolving it is a plain edit.
import { isWithin } from '@shared/paths'
import { LRUCache } from 'lru-cache'
import { z } from 'zod'
import { changesBetween } from './diff-tree'
import { HOST_ADDRESS, HOST_NAME, writeCommit } from './fast-import'
import { type Merge, mergeVersions } from './merge-tree'
import { mergeBase } from './refs'
import type { Repository } from './repository'

const SUBJECT = 'A merge that has not landed yet\n\nTo resolve: '
// With no time in it, the same merge is the same commit whenever it is written.
const MAKER = `${HOST_NAME} <${HOST_ADDRESS}> 0 +0000`

interface CatchUp {
  commit: string
  /** `ours` is what was taken in. */
  merge: Merge
}

const written = new LRUCache<string, CatchUp>({ max: 500 })

/** Merges `other` into `own`. `base` replaces git's own choice, for work that was squashed on its way to `other`. */
export async function catchUp(
  repository: Repository,
  own: string,
  other: string,
  base?: string | null,
): Promise<CatchUp> {
  const key = [repository.dir, own, other, base].join()
  const known = written.get(key)
  if (known && (await repository.objects.info(known.commit))) return known
  const merge = await mergeVersions(repository, {
    base: { commit: base ?? (await mergeBase(repository.dir, own, other)) },
    ours: { commit: other },
    theirs: { commit: own },
  })
  const conflicted = merge.conflicts.map(({ path }) => path)
  const isMerged = (path: string): boolean =>
    !conflicted.some((file) => isWithin(path, file)) &&
    !Object.values(merge.labels).some((id) => path.endsWith(`~${id}`))
  const commit = await writeCommit(repository, {
    parent: own,
    merges: [other],
    tree: await repository.objects.treeOf(other),
    changes: (await changesBetween(repository, other, merge.tree)).filter(({ path }) => isMerged(path)),
    message: `${SUBJECT}${JSON.stringify(conflicted)}\n`,
    committer: MAKER,
  })
  written.set(key, { commit, merge })
  return { commit, merge }
}

export interface PendingMerge {
  /** The commit that took in `other`. */
  own: string
  other: string
  conflicted: string[]
}

/** The row of catch-up commits that ends in `commit`, newest first. It is empty for any other commit. */
export async function pendingMerges({ objects }: Repository, commit: string | null): Promise<PendingMerge[]> {
  const row: PendingMerge[] = []
  for (let at = commit; at !== null && (await objects.info(at));) {
    const { author, message, parents } = await objects.commit(at)
    const [own, other] = parents
    if (author !== MAKER || !message.startsWith(SUBJECT) || !own || !other) break
    row.push({ own, other, conflicted: z.array(z.string()).parse(JSON.parse(message.slice(SUBJECT.length))) })
    at = own
  }
  return row
}
