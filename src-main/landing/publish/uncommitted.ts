import fs from 'node:fs'
import path from 'node:path'
import { foldersAbove, isWithin } from '@shared/paths'
import type { Checkout } from '../../git/checkouts'
import { type Change, type Entry, entryAfter, isFile, MODE, sameEntry } from '../../git/entries'
import { statIfPresent } from '../../git/files'
import { objectId } from '../../git/repository'
import { gitFields } from '../../git/run'
import type { Lane, PlannedPart } from '../build/candidate'
import { netChanges } from '../changesets/changeset'

// Reading blocks the host, so larger files are left to git.
const MAX_HASHED_BYTES = 256 << 10
// Keeps the command line short. With more paths, the whole checkout is asked about.
const MAX_PATHSPECS = 200

export interface Survey {
  /** For each part that must wait, the file in its way. */
  blocked: Map<PlannedPart, string>
  /** Uncommitted edits that are the very changes being landed. Only the index needs to learn of them. */
  adopted: Change[]
}

/**
 * Finds the uncommitted edits, deletions, untracked and ignored files that a batch would overwrite. Git is asked only
 * about files that are not byte for byte what the head has, unless `thorough`, which also finds what is only staged.
 */
export async function surveyCheckout(
  lane: Lane,
  checkout: Checkout,
  members: readonly PlannedPart[],
  thorough: boolean,
): Promise<Survey> {
  const doubts: { member: PlannedPart; change: Change; file: string; isSubmodule: boolean }[] = []
  const { objects } = lane.project.repository
  const algorithm = await lane.project.repository.algorithm()
  const isAsCommitted = (file: string, entry: Entry): boolean => {
    const stats = statIfPresent(path.join(checkout.dir, file))
    if (!stats?.isFile() || !isFile(entry) || stats.size > MAX_HASHED_BYTES) return false
    return objectId(algorithm, 'blob', fs.readFileSync(path.join(checkout.dir, file))) === entry.oid
  }
  for (const member of members) {
    for (const change of netChanges(member.steps)) {
      const entry = await objects.entry(lane.head, change.path)
      const file = entry
        ? isAsCommitted(change.path, entry)
          ? undefined
          : change.path
        : occupant(checkout, change.path)
      if (file !== undefined || thorough)
        doubts.push({ member, change, file: file ?? change.path, isSubmodule: entry?.mode === MODE.submodule })
    }
  }

  const survey: Survey = { blocked: new Map(), adopted: [] }
  const dirty = doubts.length > 0 ? await dirtyPaths(checkout, [...new Set(doubts.map(({ file }) => file))]) : []
  for (const { member, change, file, isSubmodule } of doubts) {
    const inTheWay = dirty.find((other) => isWithin(other, file) || isWithin(file, other))
    if (inTheWay === undefined || (isSubmodule && change.blob !== null)) continue
    if (isOwnEdit(member, change) && checkout.dir === lane.project.dir) survey.adopted.push(change)
    else survey.blocked.set(member, isWithin(inTheWay, file) ? inTheWay : file)
  }
  return survey
}

/** What is on disk where a new file would go: something at its path, or a file where it needs a folder. */
function occupant({ dir }: Checkout, file: string): string | undefined {
  for (const folder of foldersAbove(file)) {
    const stats = statIfPresent(path.join(dir, folder))
    if (!stats?.isDirectory()) return stats && folder
  }
  return statIfPresent(path.join(dir, file)) && file
}

function isOwnEdit({ changeset, part }: PlannedPart, change: Change): boolean {
  const taken = changeset.source === 'checkout' ? part.steps[0]?.changes : undefined
  return taken?.some((own) => own.path === change.path && sameEntry(entryAfter(own), entryAfter(change))) ?? false
}

async function dirtyPaths({ dir }: Checkout, files: readonly string[]): Promise<string[]> {
  const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignored']
  const fields = await gitFields(dir, [...status, '--', ...(files.length > MAX_PATHSPECS ? [] : files)])
  return fields.map((field) => field.slice(3).replace(/\/$/, ''))
}
