import path from 'node:path'
import { type Change, isBinary, MODE } from '../../../base/git/entries'
import { MAX_BLOB_BYTES } from '../../../base/git/objects'
import type { Repository } from '../../../base/git/repository'
import { PORTS_EACH } from '../ports'
import type { Site } from '../worktree'

const CLOCK = /(\w{3} \w{3} +\d+ |\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d(\.\d+)?|\d{10,}/g
const RANDOM_KEY = /[A-Za-z0-9+/]{32,}/g

/** A file as it is in one worktree. */
interface Sample {
  site: Site
  change: Change
}

/**
 * Whether two files differ only as two runs of one set-up do: in the worktree's name and ports, the time, or a key.
 * Files that are not text count as alike if they are `new`, as what a compiler makes is.
 */
export async function areAlike({ objects }: Repository, a: Sample, b: Sample, isNew: boolean): Promise<boolean> {
  if (a.change.mode !== b.change.mode || !a.change.blob || !b.change.blob) return false
  const textOf = async ({ site, change: { mode, blob } }: Sample): Promise<string | undefined> => {
    if (!blob || mode === MODE.submodule || (await objects.size(blob)) > MAX_BLOB_BYTES) return undefined
    const content = await objects.blob(blob)
    return isBinary(content) ? undefined : withoutParticulars(content.toString('latin1'), site)
  }
  const [one, other] = [await textOf(a), await textOf(b)]
  return one === other && (one !== undefined || isNew)
}

function withoutParticulars(text: string, { folder, path: dir, port }: Site): string {
  const isOwnPort = (digits: string): boolean =>
    port !== undefined && Number(digits) >= port && Number(digits) < port + PORTS_EACH
  return text
    .replaceAll(path.basename(folder ?? dir), '\0')
    .replace(CLOCK, '\0')
    .replace(RANDOM_KEY, '\0')
    .replace(/\d+/g, (digits) => (isOwnPort(digits) ? '\0' : digits))
}
