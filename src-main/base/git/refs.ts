import path from 'node:path'
import { Failure } from '@shared/failure'
import { usesReftable } from './checkouts'
import { readStateFile, statIfPresent } from './files'
import type { Repository } from './repository'
import { gitText, runGit } from './run'

export const OID = /^[0-9a-f]{40}([0-9a-f]{24})?$/
const packed = new WeakMap<Repository, { stamp: string; branches: Map<string, string> }>()

/** Git's rules for a branch name, and no leading `-`, which git would take for an option. */
export function isBranchName(name: string): boolean {
  if (name === 'HEAD' || name === '@' || name.startsWith('-') || name.endsWith('.')) return false
  if (/[\p{Cc} ~^:?*[\\]|\.\.|@\{/u.test(name)) return false
  return name.split('/').every((part) => part !== '' && !part.startsWith('.') && !part.endsWith('.lock'))
}

/** The commit of a full ref name, or null if there is no such ref. */
export async function readRef(repository: Repository, ref: string): Promise<string | null> {
  const loose = readStateFile(repository.commonDir, ref)
  if (loose !== undefined && OID.test(loose)) return loose
  const isFileBased = loose === undefined && !usesReftable(repository.commonDir)
  return (isFileBased ? packedBranches(repository).get(ref) : undefined) ?? repository.objects.idOf(ref)
}

/** A fresh clone's branches are packed, and asking git would start a process for each project. */
function packedBranches(repository: Repository): ReadonlyMap<string, string> {
  const stats = statIfPresent(path.join(repository.commonDir, 'packed-refs'))
  const stamp = `${stats?.ino}:${stats?.size}:${stats?.ctimeMs}`
  let known = packed.get(repository)
  if (known?.stamp !== stamp) {
    const lines = (readStateFile(repository.commonDir, 'packed-refs') ?? '').matchAll(/^(\w+) (refs\/heads\/.+)$/gm)
    packed.set(
      repository,
      (known = { stamp, branches: new Map([...lines].map(([, oid = '', ref = '']) => [ref, oid])) }),
    )
  }
  return known.branches
}

/** The commit that any git revision names. */
export async function resolveCommit(repository: Repository, revision: string): Promise<string> {
  const name = `${revision}^{commit}`
  let oid: string | undefined
  // Other forms can make the long-lived reader exit, so they get a git of their own.
  if (/^\w[\w./-]*$/.test(revision)) oid = (await repository.objects.info(name))?.oid
  else if (revision !== '' && !revision.includes('\0')) {
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', revision]
    const found = await gitText(repository.dir, args, { expect: [1, 128] })
    if (OID.test(found)) oid = (await repository.objects.info(`${found}^{commit}`))?.oid
  }
  if (oid) return oid
  throw new Failure('unknown_revision', `${JSON.stringify(revision)} names no commit in ${repository.dir}.`)
}

/** Sets each ref to its commit, or deletes it for null, whatever it was before. Not for branches. */
export async function setRefs(dir: string, refs: Iterable<[ref: string, commit: string | null]>): Promise<void> {
  const input = [...refs].map(([ref, commit]) => (commit ? `update ${ref} ${commit}\n` : `delete ${ref}\n`)).join('')
  await runGit(dir, ['update-ref', '--stdin'], { input, config: ['core.fsync=all'] })
}

export function deleteRefs(dir: string, refs: Iterable<string>): Promise<void> {
  return setRefs(
    dir,
    Array.from(refs, (ref) => [ref, null]),
  )
}

/** The full names of the refs that match a glob. */
export async function refsLike(dir: string, pattern: string): Promise<string[]> {
  return (await gitText(dir, ['for-each-ref', '--format=%(refname)', pattern])).split('\n').filter(Boolean)
}

export async function mergeBase(dir: string, a: string, b: string): Promise<string | null> {
  return (await gitText(dir, ['merge-base', a, b], { expect: [1] })) || null
}

/** Whether `commit` is `head` or one of its ancestors. A commit that git no longer has is neither. */
export async function contains(repository: Repository, head: string | null, commit: string): Promise<boolean> {
  if (head === commit) return true
  if (head === null || !(await repository.objects.info(commit))) return false
  return (await runGit(repository.dir, ['merge-base', '--is-ancestor', commit, head], { expect: [1] })).exitCode === 0
}

export async function localBranches(dir: string, signal?: AbortSignal): Promise<string[]> {
  const listing = await gitText(dir, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads/'], { signal })
  return listing.split('\n').filter(Boolean)
}

/** Whether there is a commit on any branch, a remote's included. */
export async function hasAnyBranch(dir: string): Promise<boolean> {
  return (
    (await gitText(dir, ['for-each-ref', '--count=1', '--format=%(refname)', 'refs/heads/', 'refs/remotes/'])) !== ''
  )
}
