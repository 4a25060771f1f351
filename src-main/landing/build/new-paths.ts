import { Failure } from '@shared/failure'
import { folderOf, foldersAbove, joinPath } from '@shared/paths'
import { type Change, MODE } from '../../base/git/entries'
import { byFoldedName, folded } from '../../base/git/names'
import type { Objects, Tree } from '../../base/git/objects'
import { badPath } from '../../base/workspace/clean-path'
import type { OpenProject } from '../../coordination/targets'

const spellingsByTree = new WeakMap<Tree, Map<string, string[]>>()

/** Refuses changes that add a path to `commit` which a checkout could not hold, or would take for another path. */
export async function refuseBadNewPaths(
  { repository, path: prefix }: OpenProject,
  commit: string | null,
  changes: readonly Change[],
): Promise<void> {
  const { objects } = repository
  const added: string[] = []
  for (const { path, blob } of changes) if (blob !== null && !(await objects.entry(commit, path))) added.push(path)
  const withBackslash = added.find((path) => path.includes('\\'))
  if (withBackslash) throw badPath(joinPath(prefix, withBackslash), 'has a backslash, which Windows takes for "/"')
  if (added.length === 0 || !(await repository.config()).isOn('core.ignorecase')) return

  const deleted = new Set(changes.filter(({ blob }) => blob === null).map(({ path }) => path))
  const newNames = new Map<string, string>()
  for (const path of new Set(added.flatMap((file) => [...foldersAbove(file), file]))) {
    const isNew = !(await objects.entry(commit, path))
    const twin = newNames.get(folded(path)) ?? (isNew ? await twinThatStays(objects, commit, path, deleted) : undefined)
    if (twin !== undefined) throw sameOnDisk(joinPath(prefix, path), joinPath(prefix, twin))
    newNames.set(folded(path), path)
  }
}

/** A file or folder beside `path` that has the same name on disk. A deleted twin is being renamed. */
async function twinThatStays(
  objects: Objects,
  commit: string | null,
  path: string,
  deleted: ReadonlySet<string>,
): Promise<string | undefined> {
  const folder = await objects.entry(commit, folderOf(path))
  if (folder?.mode !== MODE.folder) return undefined
  const tree = await objects.tree(folder.oid)
  const spellings = spellingsByTree.get(tree) ?? byFoldedName(tree.keys())
  spellingsByTree.set(tree, spellings)
  for (const name of spellings.get(folded(path.slice(path.lastIndexOf('/') + 1))) ?? []) {
    const [twin, entry] = [joinPath(folderOf(path), name), tree.get(name)]
    if (entry?.mode !== MODE.folder) {
      if (!deleted.has(twin)) return twin
    } else for await (const [file] of objects.walk(entry.oid, twin)) if (!deleted.has(file)) return twin
  }
  return undefined
}

function sameOnDisk(path: string, twin: string): Failure {
  const names = `The path ${JSON.stringify(path)} differs from ${JSON.stringify(twin)} only in case or Unicode form`
  return new Failure('bad_path', `${names}, and this repository's disk takes them for one (core.ignorecase).`, {
    hint: 'Use the same spelling or another name. To rename, delete the old path in the same changeset.',
  })
}
