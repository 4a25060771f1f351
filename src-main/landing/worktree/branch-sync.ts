import { catchUp, pendingMerges } from '../../base/git/catch-up'
import { contains, mergeBase } from '../../base/git/refs'
import { baseIn } from '../../coordination/sessions/session'
import type { OpenProject, Targets } from '../../coordination/targets'
import { standingOf } from '../../projects/worktrees/worktree'
import { type Marking, moveTree } from './move'
import { commitsOf, stackOf } from './stack'
import { type Synced, type Syncing, syncTree } from './sync'

/** Where a sync is to take a session in one project. */
export interface Goal {
  ref?: string
  commit: string
  /** The commit is to be merged into the task's branch, where otherwise the work is moved onto it. */
  isMerged: boolean
  /** Where the task's branch left a branch that the commit holds as a squash. */
  parted?: string
}

/** Git does not see through a squash, so its own choice would bring back what the lower branch has taken out since. */
async function commonBase(
  { repository, dir }: OpenProject,
  own: string,
  { commit, parted }: Goal,
): Promise<string | null> {
  const found = await mergeBase(dir, own, commit)
  const isLater =
    parted && found && (await contains(repository, own, parted)) && (await contains(repository, parted, found))
  return isLater ? parted : found
}

/** A merge that has not landed would be lost if the work were moved to the branch's head. */
async function needsMerge(targets: Targets, project: OpenProject, from: string, goal: Goal): Promise<boolean> {
  const { repository } = project
  if (!goal.isMerged && (await pendingMerges(repository, from)).length === 0) return false
  if (await contains(repository, goal.commit, from)) return false
  return goal.isMerged || !(await contains(repository, await targets.realTarget(project, goal.ref), goal.commit))
}

/** Takes a tree with all its own work to a goal. */
export async function syncTreeTo(syncing: Syncing, goal: Goal, marking: Marking): Promise<Synced> {
  const { targets, session, tree, keeper } = syncing
  const project = targets.project(tree.project)
  if (!targets.usesPullRequests(project)) return syncTree(syncing, goal.commit, marking)
  const standing = await standingOf(targets, session, tree)
  const { head, fork } = standing
  if (fork === null || !(await needsMerge(targets, project, fork, goal))) return syncTree(syncing, goal.commit, marking)
  if (await contains(project.repository, fork, goal.commit)) return { commit: fork }
  const base = await commonBase(project, fork, goal)
  const { commit: onto } = await catchUp(project.repository, fork, goal.commit, base)
  const commits = await commitsOf(tree, standing)
  const steps = await stackOf(project, commits, standing)
  const files = { from: { commit: base }, onto: goal.commit }
  const course = { head, from: { commit: fork }, onto, files, steps, commits, keeper, marking }
  return { commit: onto, merge: await moveTree(project, tree, course) }
}

/** Takes the base of a session that has no files in the project to a goal. */
export async function syncBaseTo(
  { targets, session }: Pick<Syncing, 'targets' | 'session'>,
  name: string,
  goal: Goal,
): Promise<Synced> {
  const [project, from] = [targets.usable(name), baseIn(session, name)?.commit]
  if (!project || !from || !targets.usesPullRequests(project) || !(await needsMerge(targets, project, from, goal)))
    return { commit: goal.commit }
  return (await contains(project.repository, from, goal.commit))
    ? { commit: from }
    : catchUp(project.repository, from, goal.commit, await commonBase(project, from, goal))
}
