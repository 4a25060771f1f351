import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { Failure } from '@shared/failure'
import { stagedBlobs, switchFiles } from '../../base/git/checkout-files'
import { changesBetween } from '../../base/git/diff-tree'
import { writeCommits } from '../../base/git/fast-import'
import { statIfPresent } from '../../base/git/files'
import type { OwnCommit } from '../../base/git/log'
import { markedFile } from '../../base/git/marked-file'
import { readMarkers, withMarkers } from '../../base/git/markers'
import { type Merge, mergeVersions, type Version } from '../../base/git/merge-tree'
import { onDisk } from '../../base/git/names'
import { MAX_BLOB_BYTES } from '../../base/git/objects'
import { setRefs } from '../../base/git/refs'
import { type Snapshot, withSnapshot } from '../../base/git/snapshot'
import { moveHead, trackFiles } from '../../base/git/worktree'
import type { OpenProject } from '../../coordination/targets'
import type { Keeper } from '../../projects/worktrees/kept-copies'
import { withoutOutdated } from '../../projects/worktrees/own-work'
import type { Tree } from '../../projects/worktrees/worktree'
import { committerOf } from '../build/commit-text'
import type { Step } from '../changesets/changeset'
import { LOCK_PATIENCE_MS, LOCK_POLL_MS } from '../publish/branch-checkout'
import { forgetMove, noteMove, undoUnfinishedMove } from './move-note'
import { obstacleTo } from './obstacles'
import { movePlainly } from './plain-move'
import { replay, WORKTREE_BUSY } from './stack'

// Each attempt fails only if the agent writes one of the very files that are about to change.
const ATTEMPTS = 3
export const WOULD_NOT_MERGE = 'would_not_merge'

/** Lets conflicts be marked in the files. */
export interface Marking {
  /** Is moved to the newest copy of what was there. */
  backupRef: string
  /** Is told the files before they get their markers, so that no crash lets those land. */
  announce(paths: string[]): void
}

/** A worktree's way to another commit. All that differs from `from` goes along. */
interface Course {
  head: string | null
  from: Version
  onto: string
  /** For a merge: its base and its other side. The files take that way, so that its conflicts show in them. */
  files?: Pick<Course, 'from' | 'onto'>
  /** The commits among what goes along, and the originals that know their authors. */
  steps: Step[]
  commits: readonly OwnCommit[]
  keeper: Keeper
  /** Without this, conflicts are refused. */
  marking?: Marking
}

/** Moves a tree's HEAD and files, and keeps its commits and edits. Answers with the merge, if one was needed. */
export async function moveTree(project: OpenProject, tree: Tree, course: Course): Promise<Merge | undefined> {
  try {
    return await moveFilesAndHead(project, tree, course)
  } catch (error) {
    // If this fails too, the note stays, and it is tried again before anything is taken from the tree.
    await undoUnfinishedMove(project, tree).catch(() => undefined)
    throw error
  }
}

async function moveFilesAndHead(project: OpenProject, tree: Tree, course: Course): Promise<Merge | undefined> {
  const busy = (why: string): Failure =>
    new Failure(WORKTREE_BUSY, `The worktree ${tree.dir} cannot be synced now: ${why}`, { hint: 'Call again.' })
  const lock = path.join(tree.gitDir, 'index.lock')
  for (let waited = 0; statIfPresent(lock); waited += LOCK_POLL_MS) {
    if (waited >= LOCK_PATIENCE_MS) throw busy(`another git holds ${lock}.`)
    await pause(LOCK_POLL_MS)
  }
  const head = await newHead(project, course)
  const needsMerge = course.steps.length > 0 || course.files !== undefined
  if (!needsMerge && (await movePlainly(project.repository, tree, course))) return undefined
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const moved = await withSnapshot(tree.dir, (snapshot) =>
      moveFiles(project, tree, { ...course, ...course.files }, snapshot),
    )
    if (!moved) continue
    const isClean = moved.tree === (await project.repository.objects.treeOf(head))
    const tracked = isClean ? new Map<string, string>() : await stagedBlobs(tree.dir)
    await moveHead(tree.dir, head)
    forgetMove(tree)
    // A file that was added in spite of .gitignore would drop out of sight.
    const added = isClean ? [] : await changesBetween(project.repository, head, moved.tree)
    await trackFiles(
      tree.dir,
      added.filter((one) => one.blob && tracked.has(one.path)).map((one) => one.path),
    )
    if (moved.merge) await nameMarkers(project, tree, moved.merge)
    return moved.merge
  }
  throw busy('its files keep changing.')
}

/** Commits that do not merge one by one become uncommitted edits. */
async function newHead(project: OpenProject, { from, steps, commits, onto }: Course): Promise<string> {
  const moved = steps.length > 0 ? await replay(project, from, steps, onto) : undefined
  if (!moved?.length) return onto
  const authors = new Map(commits.map(({ message, author }) => [message, author]))
  const committer = await committerOf(project.repository)
  const rebased = moved.map((step, index) => ({
    ...step,
    parent: index === 0 ? onto : index - 1,
    author: authors.get(step.message),
    committer,
  }))
  return (await writeCommits(project.repository, rebased)).at(-1) ?? onto
}

async function moveFiles(
  { repository }: OpenProject,
  tree: Tree,
  { head, from, onto, keeper, marking }: Course,
  now: Snapshot,
): Promise<{ tree: string; merge?: Merge } | undefined> {
  const edits = await changesBetween(repository, from.commit, now.tree)
  const theirs = { commit: from.commit, changes: await withoutOutdated(repository, tree, edits, from, onto) }
  const hasEdits = JSON.stringify(theirs.changes) !== JSON.stringify(from.changes ?? [])
  const merge = hasEdits ? await mergeVersions(repository, { base: from, ours: { commit: onto }, theirs }) : undefined
  const conflicted = merge?.conflicts.map((conflict) => conflict.path) ?? []
  if (conflicted.length > 0 && !marking)
    throw new Failure(WOULD_NOT_MERGE, `Its edits to ${JSON.stringify(conflicted[0])} do not merge.`)
  const result = merge?.tree ?? (await repository.objects.treeOf(onto))
  const changes = result === now.tree ? [] : await changesBetween(repository, now.tree, result)
  const obstacle =
    changes.length > 0 ? obstacleTo(tree.dir, changes, await changesBetween(repository, result, now.tree)) : undefined
  if (obstacle !== undefined) {
    const message = `The ignored or untracked ${JSON.stringify(obstacle)} in ${tree.dir} would be overwritten.`
    throw new Failure(WOULD_NOT_MERGE, message, { hint: 'Move it away, and call task_sync again.' })
  }
  await keeper.staged(head, now.tree)
  if (marking && conflicted.length > 0) {
    const commit = await keeper.files(head, now.tree, 'The worktree before a sync that had conflicts')
    await setRefs(tree.dir, [[marking.backupRef, commit]])
    marking.announce(conflicted)
  } else if (hasEdits && changes.some((change) => path.posix.basename(change.path) === '.gitignore')) {
    // A new file of the agent's may be ignored from now on, and then it would be neither landed nor saved.
    await keeper.files(head, now.tree, 'The worktree before a sync that changed what is ignored')
  }
  if (changes.length === 0) return { tree: result, merge }
  await noteMove(tree, head, now.tree, result)
  const refusal = await switchFiles(tree.dir, now.tree, result, now.index)
  if (!refusal) return { tree: result, merge }
  forgetMove(tree)
  return undefined
}

/** Git labels the sides with the ids of scratch commits. Latin-1 keeps every other byte as it is. */
async function nameMarkers({ repository }: OpenProject, { dir }: Tree, merge: Merge): Promise<void> {
  for (const { path: inner } of merge.conflicts) {
    const file = path.join(dir, inner)
    const stats = statIfPresent(file)
    if (!stats?.isFile() || stats.size > MAX_BLOB_BYTES) continue
    const written = fs.readFileSync(onDisk(file), 'latin1')
    const text = readMarkers(written, merge.labels)
    // Markers of the usual length read the same wherever a hunk is split. Others need git's own split.
    const isInDoubt = text.isAmbiguous && !written.includes(`\n||||||| ${merge.labels.base.slice(0, 4)}`)
    const exact = isInDoubt ? (await markedFile(repository, merge, inner))?.text : undefined
    if (text.hunks.length > 0) fs.writeFileSync(onDisk(file), withMarkers(exact ?? text), 'latin1')
  }
}
