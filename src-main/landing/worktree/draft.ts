import { Failure } from '@shared/failure'
import { joinPath, withinAny } from '@shared/paths'
import { pendingMerges } from '../../base/git/catch-up'
import { type Change, changeTo } from '../../base/git/entries'
import { entryIn } from '../../base/git/entry-in'
import { changesOnDisk } from '../../base/git/snapshot'
import { cleanPath } from '../../base/workspace/clean-path'
import type { Session } from '../../coordination/sessions/session'
import { type OpenProject, pathIn, type Targets, touches } from '../../coordination/targets'
import { begunRepositories, ownAmong } from '../../projects/worktrees/own-work'
import { type Standing, standingOf, type Tree, type Worktree } from '../../projects/worktrees/worktree'
import { netChanges, type Step } from '../changesets/changeset'
import { type Aim, type Draft, footingIn, nothingToLand } from '../changesets/draft'
import { refuseMarkers } from './left-markers'
import { commitsOf, effectiveSteps, requireAtRest, stackOf } from './stack'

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
  tell: (text: string) => void,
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
    const work = await workIn(project, tree, own.fork, only)
    for (const folder of work.leftOut) tell(leftOutText(joinPath(project.path, folder)))
    let { changes } = work
    // A merge of the target is work too, even with no edit on top.
    const hasWork = async ({ fork }: Standing): Promise<boolean> =>
      changes.length > 0 || (await pendingMerges(project.repository, fork)).length > 0
    if (!(await hasWork(own))) continue

    const footing = await footingIn(targets, project, request)
    const isOwnAim = request.base === undefined && request.targetRef === undefined
    const standing = isOwnAim ? own : await standingOf(targets, session, tree, footing)
    if (standing.fork !== own.fork) ({ changes } = await workIn(project, tree, standing.fork, only))
    if (!(await hasWork(standing))) continue
    await refuseMarkers(project, session, tree, standing.fork, changes)
    const steps = only ? [{ message, changes }] : await stepsTo(project, tree, standing, { message, changes })
    const taken = { base: standing.fork, changes, head: only ? undefined : standing.head }
    draft.parts.push({ ...footing, base: standing.fork, overrides: [], steps, taken })
    for (const change of changes) draft.files.push(joinPath(project.path, change.path))
  }
  if (draft.parts.length > 0) return draft
  const why = `${named ? 'none of these paths differs' : 'nothing differs'} from the base in ${worktree.path}`
  const hasProvided = worktree.trees.some((tree) => tree.provided?.length)
  throw nothingToLand(
    why,
    hasProvided ? 'A file that is as the set-up left it lands only if "paths" names it.' : undefined,
  )
}

/** The agent's changes to `base`, or to `only` some paths. A file that it names is its work, whoever wrote it. */
async function workIn(
  project: OpenProject,
  tree: Tree,
  base: string | null,
  only?: string[],
): Promise<{ changes: Change[]; leftOut: string[] }> {
  const isNamed = withinAny(only ?? [''])
  const differences = await changesOnDisk(project.repository, tree.dir, base)
  const all = differences.filter((change) => isNamed(change.path))
  const provided = tree.provided?.filter((change) => !only?.includes(change.path))
  const changes = await ownAmong(project, { ...tree, provided }, base, all)
  return { changes, leftOut: await begunRepositories(tree, all, changes) }
}

function leftOutText(folder: string): string {
  return (
    `The files in ${JSON.stringify(folder)} do NOT land, because it is a git repository of its own. To land them, ` +
    'delete its ".git", run "git rm --cached" on it if you have added it, and land again.'
  )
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
  const stack: Step[] = []
  for (const step of await stackOf(project, await commitsOf(tree, standing), standing))
    stack.push({ ...step, changes: await ownAmong(project, tree, standing.fork, step.changes) })
  if (stack.length === 0) return [whole]
  const undone: Change[] = []
  for (const { path: file } of netChanges(stack)) {
    // A commit can be made to hold a name that git would never check out.
    cleanPath(file)
    undone.push(changeTo(file, await project.repository.objects.nonFolder(standing.fork, file)))
  }
  const rest = { ...whole, changes: netChanges([{ changes: undone }, whole]) }
  const steps = await effectiveSteps(project.repository, { commit: standing.fork }, [...stack, rest])
  return steps.length > 0 ? steps : [whole]
}
