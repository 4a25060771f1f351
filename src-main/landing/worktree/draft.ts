import path from 'node:path'
import { Failure } from '@shared/failure'
import { joinPath, withinAny } from '@shared/paths'
import { type Change, changeTo, entryAfter, MODE } from '../../base/git/entries'
import { entryIn } from '../../base/git/entry-in'
import { statIfPresent } from '../../base/git/files'
import { leftoverMarker, markerLinesOf } from '../../base/git/marker-lines'
import { cleanPath } from '../../base/workspace/clean-path'
import type { Session } from '../../coordination/sessions/session'
import { type OpenProject, pathIn, type Targets, touches } from '../../coordination/targets'
import { editsSince } from '../../projects/worktrees/saved-edits'
import {
  beforeSyncRef,
  isApart,
  type Standing,
  standingOf,
  type Tree,
  type Worktree,
} from '../../projects/worktrees/worktree'
import { netChanges, type Step } from '../changesets/changeset'
import { type Aim, type Draft, footingIn, nothingToLand } from '../changesets/draft'
import { commitsOf, effectiveSteps, requireAtRest, stackOf } from './stack'

const SYNC_MARKER = /^(<+|[|]+|>+) (ours|base|theirs|[0-9a-f]{7,})/

export interface WorktreeRequest extends Aim {
  session: Session
  message: string
  paths?: readonly string[]
}

/** A draft from all that differs in a worktree, with the agent's own commits one by one, or from some paths alone. */
export async function draftFromWorktree(
  targets: Targets,
  worktree: Worktree,
  request: WorktreeRequest,
): Promise<Draft> {
  const { session, message } = request
  const named = request.paths?.map(cleanPath)
  for (const file of named ?? []) requireInWorktree(targets, worktree, file)
  const draft: Draft = { source: 'worktree', message, parts: [], files: [], sent: [], blobs: new Map() }
  for (const tree of worktree.trees) {
    const project = targets.project(tree.project)
    const only = named?.filter((file) => touches(project, file)).map((file) => pathIn(project, file))
    if (only?.length === 0) continue
    await requireAtRest(tree)
    const own = await standingOf(targets, session, tree)
    for (const inner of only ?? []) await entryIn(project.repository, own.head, inner, joinPath(project.path, inner))
    const isNamed = withinAny(only ?? [''])
    const isWanted = (change: Change): boolean => isNamed(change.path)
    const changesSince = async (commit: string | null): Promise<Change[]> =>
      (await withoutStrayRepositories(project, tree, commit, await editsSince(project, tree, commit))).filter(isWanted)
    let changes = await changesSince(own.fork)
    if (changes.length === 0) continue

    const footing = await footingIn(targets, project, request)
    const isOwnAim = request.base === undefined && request.targetRef === undefined
    const standing = isOwnAim ? own : await standingOf(targets, session, tree, footing)
    if (standing.fork !== own.fork) changes = await changesSince(standing.fork)
    if (changes.length === 0) continue
    await refuseMarkers(project, session, tree, standing.fork, changes)
    const steps = only ? [{ message, changes }] : await stepsTo(project, tree, standing, { message, changes })
    const taken = { base: standing.fork, changes, head: only ? undefined : standing.head }
    draft.parts.push({ ...footing, base: standing.fork, overrides: [], steps, taken })
    for (const change of changes) draft.files.push(joinPath(project.path, change.path))
  }
  if (draft.parts.length > 0) return draft
  throw nothingToLand(`${named ? 'none of these paths differs' : 'nothing differs'} from the base in ${worktree.path}`)
}

function requireInWorktree(targets: Targets, { trees, path: folder }: Worktree, file: string): void {
  const below = targets.projectsBelow(file)
  const projects = below.length > 0 ? below : [targets.locate(file).project]
  if (projects.some(({ name }) => trees.some((tree) => tree.project === name))) return
  throw new Failure(
    'bad_path',
    `The path ${JSON.stringify(file)} is of a project that is not in the worktree ${folder}.`,
  )
}

/** The agent's commits, and then what it takes to come to `whole`. */
async function stepsTo(project: OpenProject, tree: Tree, standing: Standing, whole: Step): Promise<Step[]> {
  const stack = (await stackOf(project, await commitsOf(tree, standing), standing)).map((step) => ({
    ...step,
    changes: step.changes.filter((change) => !isApart(tree, change.path)),
  }))
  if (stack.length === 0) return [whole]
  const undone: Change[] = []
  for (const { path: file } of netChanges(stack)) {
    // A commit can be made to hold a name that git would never check out.
    cleanPath(file)
    undone.push(changeTo(file, await project.repository.objects.nonFolder(standing.fork, file)))
  }
  const rest = { ...whole, changes: netChanges([{ changes: undone }, whole]) }
  return effectiveSteps(project.repository, { commit: standing.fork }, [...stack, rest])
}

/** Git takes any repository that it finds for a submodule, whose commit nobody else could fetch. */
async function withoutStrayRepositories(
  { repository }: OpenProject,
  tree: Tree,
  base: string | null,
  changes: Change[],
): Promise<Change[]> {
  const stray = new Set<Change>()
  for (const change of changes.filter(({ mode }) => mode === MODE.submodule)) {
    const isCloned = statIfPresent(path.join(tree.dir, change.path, '.git'))?.isDirectory()
    if (isCloned && !(await repository.objects.entry(base, change.path))) stray.add(change)
  }
  return changes.some((change) => change.path === '.gitmodules') ? changes : changes.filter((one) => !stray.has(one))
}

async function refuseMarkers(
  { repository, path: prefix }: OpenProject,
  session: Session,
  tree: Tree,
  base: string | null,
  changes: Change[],
): Promise<void> {
  const marked = changes.filter((change) => tree.marked.includes(change.path))
  if (marked.length === 0) return
  const { objects } = repository
  const beforeSync = await objects.idOf(beforeSyncRef(session.id))
  const [oldHead = null] = beforeSync ? (await objects.commit(beforeSync)).parents : []
  const left: string[] = []
  for (const change of marked) {
    const [was, ours, theirs] = await Promise.all(
      [oldHead, base, beforeSync].map((at) => objects.entry(at, change.path)),
    )
    // The markers of an earlier sync may be in the agent's side, and are not its own text.
    const isMended = ![...(await markerLinesOf(repository, theirs)).keys()].some((line) => SYNC_MARKER.test(line))
    const sides = isMended ? { base: was, ours, theirs } : { ours }
    if (await leftoverMarker(repository, await markerLinesOf(repository, entryAfter(change)), sides))
      left.push(JSON.stringify(joinPath(prefix, change.path)))
  }
  if (left.length === 0) return
  throw new Failure('conflict_markers', `Conflict markers from task_sync are left in ${left.join(', ')}.`, {
    hint: 'Edit each marked place to what it should be, and land again.',
  })
}
