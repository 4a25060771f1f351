import type { JoinedFile } from '@shared/joins'
import { type Change, type Entry, MODE } from './entries'
import { type Blobs, type NewCommit, writeCommits } from './fast-import'
import { withJoins } from './joins'
import { nameText } from './names'
import { objectId, type Repository } from './repository'
import { runGit } from './run'

/** The files of a commit (null: none), with `changes` on top. */
export interface Version {
  commit: string | null
  changes?: readonly Change[]
}

export type Versions = Record<'base' | 'ours' | 'theirs', Version>

export interface Merge {
  /** The merged tree, in which conflicted files have their markers. */
  tree: string
  conflicts: { path: string; kind: string }[]
  /** The versions that git merged, for each conflicted path. They may have come from other paths, by a rename. */
  stages: Map<string, Partial<Record<keyof Versions, Entry>>>
  /** What git wrote after its markers, and after `~` in the name of a file that it moved aside. */
  labels: Record<keyof Versions, string>
  /** The files that git left in conflict, and that were merged by their structure. */
  joined?: JoinedFile[]
}

export const MERGE_CONFIG = [
  'merge.conflictStyle=diff3',
  'merge.renames=true',
  'merge.directoryRenames=conflict',
  // What a merge writes is only referred to by the commit that lands, so it too must be on disk.
  'core.fsync=all',
]

const STAGES = { 1: 'base', 2: 'ours', 3: 'theirs' } as const

export function parseMerge(output: string, labels: Merge['labels']): Merge {
  const [tree = '', ...fields] = output.split('\0')
  const gap = fields.indexOf('')
  const unmoved = (path: string): string => path.replace(`~${labels.ours}`, '').replace(`~${labels.theirs}`, '')
  const stages: Merge['stages'] = new Map()
  for (const field of fields.slice(0, gap)) {
    const [, mode = '', oid = '', stage, name = ''] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(field) ?? []
    if (stage !== '1' && stage !== '2' && stage !== '3') continue
    stages.set(unmoved(name), { ...stages.get(unmoved(name)), [STAGES[stage]]: { mode, oid } })
  }
  const kinds = new Map([...stages.keys()].map((path) => [path, 'content']))
  // Each message is a count, that many paths, a type and a sentence.
  for (let at = gap + 1; at < fields.length - 1;) {
    const count = Number(fields[at])
    const kind = /^CONFLICT ?\((.+)\)/.exec(fields[at + count + 1] ?? '')?.[1]
    const paths = fields.slice(at + 1, at + 1 + count).map(unmoved)
    const listed = paths.filter((path) => kinds.has(path))
    if (kind && kind !== 'contents')
      for (const path of listed.length > 0 ? listed : paths.slice(0, 1))
        if ((kinds.get(path) ?? 'content') === 'content') kinds.set(path, kind)
    at += count + 3
  }
  return { tree, conflicts: [...kinds].map(([path, kind]) => ({ path, kind })), stages, labels }
}

/**
 * The base, and the two sides as its children, for a write in which the base has the index `first`. Git is not given
 * the real commits, because `--merge-base` needs git 2.40, and because the real history may have been rewritten.
 */
export function scratchCommits(repository: Repository, versions: Versions, first: number): Promise<NewCommit[]> {
  const scratch = async (side: keyof Versions): Promise<NewCommit> => {
    const { commit, changes = [] } = versions[side]
    const tree = commit === null ? null : await repository.objects.treeOf(commit)
    return { parent: side === 'base' ? null : first, tree, changes, message: side }
  }
  return Promise.all([scratch('base'), scratch('ours'), scratch('theirs')])
}

/** The one merge: git's own with its drivers, and then the repository's joiner. It touches no checkout. */
export async function mergeVersions(repository: Repository, versions: Versions, blobs?: Blobs): Promise<Merge> {
  const [base = '', ours = '', theirs = ''] = await writeCommits(
    repository,
    await scratchCommits(repository, versions, 0),
    blobs,
  )
  const args = ['merge-tree', '--write-tree', '-z', ours, theirs]
  const { stdout } = await runGit(repository.dir, args, { config: MERGE_CONFIG, expect: [1] })
  return withJoins(repository, parseMerge(nameText(stdout), { base, ours, theirs }))
}

/** Merges three contents as if they were versions of the file at `path`. An empty base is no file. */
export async function mergeContents(
  repository: Repository,
  path: string,
  contents: Record<keyof Versions, Buffer>,
): Promise<Merge> {
  const algorithm = await repository.algorithm()
  const blobs = new Map<string, Buffer>()
  const version = (content: Buffer): Version => {
    const blob = objectId(algorithm, 'blob', content)
    blobs.set(blob, content)
    return { commit: null, changes: [{ path, mode: MODE.file, blob }] }
  }
  const base = contents.base.length > 0 ? version(contents.base) : { commit: null }
  return mergeVersions(repository, { base, ours: version(contents.ours), theirs: version(contents.theirs) }, blobs)
}
