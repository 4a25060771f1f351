import path from 'node:path'
import { foldersAbove, joinPath, withinAny } from '@shared/paths'
import type { Checkout } from '../../base/git/checkouts'
import { type Change, type Entry, entryAfter, isFile, MODE, sameEntry } from '../../base/git/entries'
import { rawBlobId } from '../../base/git/file-ids'
import { namesIn, statIfPresent } from '../../base/git/files'
import { byFoldedName, folded, hasRawBytes, quoteName } from '../../base/git/names'
import { gitFields, gitText } from '../../base/git/run'
import type { Lane, PlannedPart } from '../build/candidate'
import { netChanges } from '../changesets/changeset'

// Reading blocks the host, so larger files are left to git.
const MAX_HASHED_BYTES = 256 << 10
// Keeps the command line short. With more paths, the whole checkout is asked about.
const MAX_PATHSPECS = 200

/** Changes that are about to reach a checkout together, or not at all. */
interface Incoming {
  changes: readonly Change[]
  /** Whether the uncommitted edit to this file is the very change that comes. */
  isOwnEdit(change: Change, checkout: Checkout): boolean | Promise<boolean>
}

export interface Survey<Key> {
  /** For each set of incoming changes that must wait, the file in its way. */
  blocked: Map<Key, string>
  /** Uncommitted edits that are the very changes that come. Only the index needs to learn of them. */
  adopted: Change[]
}

/**
 * Finds the uncommitted edits, deletions, untracked and ignored files that would be overwritten. Git is asked only
 * about files that are not byte for byte what the head has, unless `thorough`, which also finds what is only staged.
 */
export async function surveyCheckout<Key>(
  { project: { repository }, head }: Lane,
  checkout: Checkout,
  incoming: ReadonlyMap<Key, Incoming>,
  thorough: boolean,
): Promise<Survey<Key>> {
  const doubts: { key: Key; change: Change; file: string; isSubmodule: boolean }[] = []
  const algorithm = await repository.algorithm()
  const spellings = (await repository.config()).isOn('core.ignorecase') ? foldedNames(checkout) : exactName
  const unlike = (file: string, entry: Entry): string | undefined => {
    const onDisk = path.join(checkout.dir, file)
    const stats = statIfPresent(onDisk)
    if (!stats?.isFile() || !isFile(entry) || stats.size > MAX_HASHED_BYTES) return file
    return rawBlobId(algorithm, onDisk, stats) === entry.oid ? undefined : file
  }
  await repository.objects.preload(
    head,
    [...incoming.values()].flatMap(({ changes }) => changes.map((one) => one.path)),
  )
  for (const [key, { changes }] of incoming) {
    for (const change of changes) {
      const entry = await repository.objects.entry(head, change.path)
      const files = (entry ? [unlike(change.path, entry)] : occupants(checkout, change.path, spellings)).filter(
        (file) => file !== undefined,
      )
      for (const file of files.length === 0 && thorough ? [change.path] : files)
        doubts.push({ key, change, file, isSubmodule: entry?.mode === MODE.submodule })
    }
  }

  const survey: Survey<Key> = { blocked: new Map(), adopted: [] }
  const dirty = doubts.length > 0 ? await dirtyPaths(checkout, [...new Set(doubts.map(({ file }) => file))]) : []
  const isDirty = withinAny(dirty)
  const dirtyBelow = new Map(dirty.flatMap((other) => foldersAbove(other).map((folder) => [folder, other])))
  for (const { key, change, file, isSubmodule } of doubts) {
    const inTheWay = isDirty(file) ? file : dirtyBelow.get(file)
    if (inTheWay === undefined || survey.blocked.has(key) || (isSubmodule && change.blob !== null)) continue
    if (await incoming.get(key)?.isOwnEdit(change, checkout)) survey.adopted.push(change)
    else survey.blocked.set(key, inTheWay)
  }
  return survey
}

/** A part's changes. A change counts as a checkout's own edit if it was taken from that checkout. */
export function incomingOf({ changeset: { source }, part, lane, steps }: PlannedPart): Incoming {
  const taken = new Map(
    (source === 'arguments' ? [] : netChanges(part.steps)).map((own) => [own.path, entryAfter(own)]),
  )
  const isTaken = (change: Change): boolean =>
    taken.has(change.path) && sameEntry(taken.get(change.path), entryAfter(change))
  return {
    changes: netChanges(steps),
    // An adopted worktree may have the target itself checked out.
    isOwnEdit: (change, checkout) =>
      isTaken(change) &&
      (checkout.dir === lane.project.dir
        ? source === 'checkout'
        : source === 'worktree' && holdsBlob(change, checkout)),
  }
}

/** Whether a file on disk is already as a change would leave it. */
export async function holdsBlob({ path: file, blob }: Change, { dir }: Checkout): Promise<boolean> {
  const stats = statIfPresent(path.join(dir, file))
  if (!stats?.isFile()) return !stats && blob === null
  return (await gitText(dir, ['hash-object', '--stdin-paths'], { input: quoteName(file) })) === blob
}

/** The names in a folder of the checkout that its disk may take for `name`. */
type Spellings = (folder: string, name: string) => readonly string[]

const exactName: Spellings = (_folder, name) => [name]

/** Git knows a file only by the spelling that it has on disk, so it must be asked about that. */
function foldedNames({ dir }: Checkout): Spellings {
  const listed = new Map<string, Map<string, string[]>>()
  return (folder, name) => {
    const names = listed.get(folder) ?? byFoldedName(namesIn(path.join(dir, folder)))
    listed.set(folder, names)
    return names.get(folded(name)) ?? []
  }
}

/** What is on disk where a new file would go: something at its path, or a file where it needs a folder. */
function occupants({ dir }: Checkout, file: string, spellings: Spellings): string[] {
  const within = (folder: string, [name = '', ...below]: string[]): string[] =>
    spellings(folder, name).flatMap((spelling) => {
      const found = joinPath(folder, spelling)
      const stats = statIfPresent(path.join(dir, found))
      if (!stats) return []
      return stats.isDirectory() && below.length > 0 ? within(found, below) : [found]
    })
  return within('', file.split('/'))
}

async function dirtyPaths({ dir }: Checkout, files: readonly string[]): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored']
  const fitsCommandLine = files.length <= MAX_PATHSPECS && !files.some(hasRawBytes)
  const fields = await gitFields(dir, [...status, '--', ...(fitsCommandLine ? files : [])])
  return fields.map((field) => field.slice(3).replace(/\/$/, ''))
}
