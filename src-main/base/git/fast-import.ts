import { join } from 'node:path'
import type { Change } from './entries'
import { quoteName } from './names'
import { readRef } from './refs'
import type { Repository } from './repository'

export interface NewCommit {
  /** A commit id, the index of an earlier commit of the same write, or null for a first commit. */
  parent: string | number | null
  /** Further parents, for a merge. */
  merges?: readonly string[]
  /** Start from this tree in place of the parent's; null is the empty tree. */
  tree?: string | null
  changes: readonly Change[]
  message: string
  /** `Name <address> seconds zone`. Both default to the host. */
  author?: string
  committer?: string
  /** A ref to leave pointing at this commit. */
  ref?: string
}

/** Contents that git may not have yet, by blob id. */
export type Blobs = ReadonlyMap<string, Buffer>

// Never written: it is reset before the stream ends.
const SCRATCH_REF = 'refs/swarmdeck/scratch'
const WRITTEN = 'progress written'
const ARGS = ['fast-import', '--quiet', '--force', '--date-format=raw-permissive']
// Without these settings, fast-import leaves its objects unsynced, and folds names that differ only in case.
const CONFIG = ['core.fsync=all', 'fastimport.unpackLimit=0', 'core.ignorecase=false']
// Each object is compressed in fresh memory. Glibc would hand that back to the system each time, for a third of git's time.
const ENVIRONMENT = { MALLOC_TOP_PAD_: String(8 << 20) }

export function identity(name: string, address: string): string {
  const plain = (text: string): string => text.replace(/[<>\p{Cc}]/gu, '').trim()
  const now = new Date()
  const minutes = Math.abs(now.getTimezoneOffset())
  const zone = String(Math.floor(minutes / 60) * 100 + (minutes % 60)).padStart(4, '0')
  const sign = now.getTimezoneOffset() > 0 ? '-' : '+'
  return `${plain(name)} <${plain(address)}> ${Math.floor(now.getTime() / 1000)} ${sign}${zone}`
}

export const HOST_NAME = 'Swarmdeck'
export const HOST_ADDRESS = 'host@swarmdeck.invalid'

function commands(commit: NewCommit, index: number): string {
  const committer = commit.committer ?? identity(HOST_NAME, HOST_ADDRESS)
  const { parent, tree, changes, message } = commit
  const lines = [
    ...(parent === index - 1 ? [] : [`reset ${SCRATCH_REF}`]),
    `commit ${SCRATCH_REF}`,
    `mark :${index + 1}`,
    `author ${commit.author ?? committer}`,
    `committer ${committer}`,
    `data ${Buffer.byteLength(message)}\n${message}`,
  ]
  // Going on from the commit before keeps its trees in git's memory.
  if (parent !== null && parent !== index - 1)
    lines.push(`from ${typeof parent === 'number' ? `:${parent + 1}` : parent}`)
  for (const other of commit.merges ?? []) lines.push(`merge ${other}`)
  if (tree !== undefined) lines.push(tree === null ? 'deleteall' : `M 040000 ${tree} ""`)
  // Deletions go first. Otherwise, deleting a file would also delete the folder that replaces it.
  for (const { path, blob } of changes) if (blob === null) lines.push(`D ${quoteName(path)}`)
  for (const { path, mode, blob } of changes) if (blob !== null) lines.push(`M ${mode} ${blob} ${quoteName(path)}`)
  lines.push('', `get-mark :${index + 1}`)
  if (commit.ref) lines.push(`reset ${commit.ref}`, `from :${index + 1}`, '')
  return `${lines.join('\n')}\n`
}

/** Writes commits durably with one process, and returns their ids. Git trusts the paths: check them first. */
export async function writeCommits(
  repository: Repository,
  commits: readonly NewCommit[],
  blobs: Blobs = new Map(),
): Promise<string[]> {
  const stream: Buffer[] = []
  for (const oid of new Set(commits.flatMap((commit) => commit.changes.map((change) => change.blob)))) {
    const content = oid === null ? undefined : blobs.get(oid)
    if (oid === null || !content) continue
    stream.push(Buffer.from(`blob\ndata ${content.length}\n`), content)
    repository.objects.noteBlob(oid, content)
  }
  // Git would write a ref again at each later checkpoint, unless it is told to forget it.
  const forget = commits.flatMap(({ ref }) => (ref ? [`reset ${ref}\n\n`] : [])).join('')
  stream.push(Buffer.from(`${commits.map(commands).join('')}reset ${SCRATCH_REF}\n\ncheckpoint\n${forget}${WRITTEN}\n`))
  return repository.writing(() => feed(repository, commits, Buffer.concat(stream)))
}

async function feed(repository: Repository, commits: readonly NewCommit[], stream: Buffer): Promise<string[]> {
  const command = {
    dir: repository.dir,
    args: ARGS,
    config: CONFIG,
    env: ENVIRONMENT,
    holds: join(repository.commonDir, 'objects', 'pack'),
  }
  const { git, said } = await repository.gits.ask(command, stream, WRITTEN)
  const ids = said.split('\n').slice(0, -1)
  for (const [index, { ref }] of commits.entries()) {
    if (ref === undefined || (await readRef(repository, ref)) === ids[index]) continue
    // Git tells of a ref that it could not write only when it exits.
    throw await git.end()
  }
  repository.gits.keep(command, git)
  return ids
}

export async function writeCommit(repository: Repository, commit: NewCommit, blobs?: Blobs): Promise<string> {
  return (await writeCommits(repository, [commit], blobs)).join('')
}
