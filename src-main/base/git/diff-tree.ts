import type { Patch } from '@shared/api/swarm'
import { joinPath } from '@shared/paths'
import { type Change, changeTo, type Entry, MODE, sameEntry } from './entries'
import type { Tree } from './objects'
import type { Repository } from './repository'
import { gitFields, runGit } from './run'

// More than a person reads in a diff view, and little enough to send at once.
const MAX_PATCH_BYTES = 2 << 20

/** Reads one record of git's `--raw -z` output. */
export function rawChange(meta: string, path: string): Change {
  const [, mode = '', , blob = '', status] = meta.split(' ')
  return changeTo(path, status === 'D' ? undefined : { mode, oid: blob })
}

export function rawChanges(fields: readonly string[]): Change[] {
  return fields.flatMap((meta, at) => (at % 2 === 0 ? [rawChange(meta, fields[at + 1] ?? '')] : []))
}

/** What turns one commit or tree into another, file by file. */
export async function changesBetween(repository: Repository, from: string | null, to: string): Promise<Change[]> {
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', await repository.treeish(from), to]
  return rawChanges(await gitFields(repository.dir, args))
}

/** The changes between two trees that differ little, found without starting a process. */
export async function changesBetweenTrees({ objects }: Repository, from: string, to: string): Promise<Change[]> {
  const changes: Change[] = []
  const isFolder = (entry?: Entry): boolean => entry?.mode === MODE.folder
  const below = (entry?: Entry): Tree | Promise<Tree> =>
    entry && isFolder(entry) ? objects.tree(entry.oid) : new Map()
  const compare = async (path: string, before?: Entry, after?: Entry): Promise<void> => {
    if (after && !isFolder(after)) changes.push(changeTo(path, after))
    else if (before && !isFolder(before)) changes.push(changeTo(path, undefined))
    const [was, is] = await Promise.all([below(before), below(after)])
    for (const name of new Set([...was.keys(), ...is.keys()]))
      if (!sameEntry(was.get(name), is.get(name))) await compare(joinPath(path, name), was.get(name), is.get(name))
  }
  await compare('', { mode: MODE.folder, oid: from }, { mode: MODE.folder, oid: to })
  return changes
}

/** A unified diff, with `prefix` (a project's folder) put before each path. */
export async function patchBetween(
  repository: Repository,
  from: string | null,
  to: string,
  options: { prefix: string; paths?: readonly string[] },
): Promise<Patch> {
  const prefix = options.prefix && `${options.prefix}/`
  const format = ['-p', '-M', '--no-ext-diff', '--no-textconv', `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`]
  const args = ['diff-tree', ...format, await repository.treeish(from), to, '--', ...(options.paths ?? [])]
  const { stdout, truncated } = await runGit(repository.dir, args, { cutAfterBytes: MAX_PATCH_BYTES })
  return { diff: stdout.toString(), truncated }
}

export function joinPatches(patches: readonly Patch[]): Patch {
  return { diff: patches.map((patch) => patch.diff).join(''), truncated: patches.some((patch) => patch.truncated) }
}
