import { Failure } from '@shared/failure'
import { isWithin } from '@shared/paths'
import { z } from 'zod'
import { detachedHeadOf, headRefOf } from '../../base/git/checkouts'
import { changeSchema } from '../../base/git/entries'
import { statIfPresent } from '../../base/git/files'
import { forkPoint, formerTip } from '../../base/git/log'
import { contains, readRef } from '../../base/git/refs'
import { ownGitDirOf } from '../../base/workspace/repository'
import { baseIn, type Session } from '../../coordination/sessions/session'
import type { OpenProject, Targets } from '../../coordination/targets'
import { forkOnBranch } from './branch-fork'

/** One project's checkout within a worktree. Its paths are the project's own. */
const treeSchema = z.object({
  project: z.string(),
  /** Where the project lies in the workspace. */
  path: z.string(),
  dir: z.string(),
  gitDir: z.string(),
  /** What lies in its folder and is never its work: ignored copies, installed packages and other projects. */
  apart: z.array(z.string()),
  /** Files as `copy` and the set-up left them. They are the agent's work once it changes them further. */
  provided: z.array(changeSchema).optional(),
  /** The commit that its copies and its set-up are good for. */
  providedAt: z.string().optional(),
  /** While the set-up runs: a commit of the agent's edits from before it began. */
  beforeSetUp: z.string().optional(),
  /** The files in which a sync has left conflict markers. */
  marked: z.array(z.string()),
  /** The commit under the session's saved ref. Its parent is the HEAD that the worktree had. */
  saved: z.string().optional(),
  /** The refs of what a sync or the tree's removal would have destroyed. */
  kept: z.array(z.object({ ref: z.string(), holds: z.string() })).optional(),
  /** The host made the tree at a commit of the target, so it brought no work of its own. */
  isMade: z.boolean().optional(),
  /** Its HEAD when it was adopted. A person may have moved commits there from the target on purpose. */
  foundAt: z.string().nullable().optional(),
})
export type Tree = Readonly<z.infer<typeof treeSchema>>

export const worktreeSchema = z.object({
  session: z.string(),
  agent: z.string(),
  /** Where the agent works. */
  path: z.string(),
  /** The folder that the host made, which holds `path`. An adopted worktree has none. */
  folder: z.string().optional(),
  trees: z.array(treeSchema.readonly()),
  /** `left`: removed, or no longer this session's. Only its saved edits are still of interest. */
  state: z.enum(['making', 'present', 'removing', 'left']),
  /** The first of its ten ports. */
  port: z.number().optional(),
  setup: z.enum(['running', 'done', 'failed']).optional(),
  /** Why the set-up failed, with the end of its output. */
  setupProblem: z.string().optional(),
  /** While the set-up runs: the agent's edits from before it began, by project. */
  editedBeforeSetUp: z.record(z.string(), z.array(z.string())).optional(),
  /** Landed changesets that the worktree has not been synced to yet. */
  unsynced: z.array(z.string()),
  /** The earlier sessions whose work is in the worktree. Their changesets may still land. */
  inherits: z.array(z.string()).optional(),
  /** The later session that has taken up its work. */
  restoredAs: z.string().optional(),
  /** Of an ended session: the files whose edits have not landed. Read it with `leftOverIn`. */
  leftOver: z.object({ key: z.string(), paths: z.array(z.string()) }).optional(),
  changedAt: z.number(),
})
/** A worktree's record at one moment. After an await or a change, `WorktreeRecords.current` has the latest. */
export type Worktree = Readonly<z.infer<typeof worktreeSchema>>

/** A worktree's place on disk, be it a session's or a spare. */
export type Site = Pick<Worktree, 'path' | 'folder' | 'trees' | 'port'>

/** A commit for each project, by its name. */
export type Heads = ReadonlyMap<string, string>

export function recordOf({ path, folder, trees, port }: Site, { id, agent }: Session): Worktree {
  return { session: id, agent, path, folder, trees, port, state: 'making', unsynced: [], changedAt: 0 }
}

/** The commits that a session's projects begin at. A project with no commit yet is left out. */
export function basesOf(session: Session): Heads {
  const bases = new Map<string, string>()
  for (const project of session.projects) {
    const commit = baseIn(session, project)?.commit
    if (commit) bases.set(project, commit)
  }
  return bases
}

export function savedRef(session: string): string {
  return `refs/swarmdeck/saved/${session}`
}

/** Holds a worktree as it was before its last sync that had conflicts. */
export function beforeSyncRef(session: string): string {
  return `refs/swarmdeck/before-sync/${session}`
}

/** What the worktree of a later session takes over along with the work, so that it follows the lands of that work. */
export function legacyOf({ session, inherits = [], unsynced }: Worktree): Pick<Worktree, 'inherits' | 'unsynced'> {
  return { inherits: [...inherits, session], unsynced }
}

export function hasSavedEdits(worktree: Worktree): boolean {
  return worktree.trees.some((tree) => tree.saved !== undefined)
}

/** Whether a tree's folder has lost its link to git, so that its files cannot be saved. */
export function isUnlinked(tree: Tree): boolean {
  return !isOnDisk(tree) && statIfPresent(tree.dir) !== undefined
}

export function isApart(tree: Tree, file: string): boolean {
  return tree.apart.some((folder) => isWithin(file, folder))
}

/** Without its own `.git`, git would act on whatever repository lies around the folder. */
export function isOnDisk(tree: Tree): boolean {
  return ownGitDirOf(tree.dir) === tree.gitDir
}

export function requireOnDisk(tree: Tree): void {
  if (isOnDisk(tree)) return
  throw new Failure('worktree_missing', `The worktree ${tree.dir} has been deleted, or is no longer a checkout.`, {
    hint: 'End this session with "task_end", which saves any commits made there, and start the task again.',
  })
}

/** A tree's HEAD, or null on a branch with no commit. HEAD is known even when the folder has been deleted. */
export async function headOf({ repository }: OpenProject, tree: Tree): Promise<string | null> {
  const ref = await headRefOf(tree)
  return ref ? readRef(repository, ref) : (await detachedHeadOf(tree)) || null
}

/** How a tree's history lies to its target. What follows `fork` is the agent's own work. */
export interface Standing {
  head: string | null
  /** The session's base and the target's head: no commit in their history is the agent's own. */
  others: string[]
  fork: string | null
}

/** Whether a tree may have held a commit before it was any session's. */
async function cameWith({ repository }: OpenProject, { isMade, foundAt }: Tree, commit: string): Promise<boolean> {
  if (foundAt === undefined) return !isMade
  return foundAt !== null && !!(await repository.objects.info(foundAt)) && contains(repository, foundAt, commit)
}

/** The agent may have committed, rebased or pulled, so the session's base alone does not say where its work begins. */
export async function standingOf(
  targets: Targets,
  session: Session,
  tree: Tree,
  aim: { ref?: string; base?: string | null } = {},
): Promise<Standing> {
  const project = targets.project(tree.project)
  const own = baseIn(session, tree.project)
  const head = await headOf(project, tree)
  const known = [own?.commit, aim.base, await targets.startOf(project, aim.ref ?? own?.ref)]
  const others: string[] = []
  // A base that was dropped from the branch may have been collected since.
  for (const commit of new Set(known))
    if (commit && (commit === head || (await project.repository.objects.info(commit)))) others.push(commit)
  const target = targets.usesPullRequests(project) ? await targets.realTarget(project, aim.ref ?? own?.ref) : null
  for (const base of new Set([aim.base, own?.commit])) {
    if (!head || !target || !base || !others.includes(base)) continue
    const merged = await forkOnBranch(project.repository, {
      base,
      head,
      target,
      wasAtBase: session.worktree !== undefined,
    })
    if (merged) return { head, others: [merged, target, ...others], fork: merged }
  }
  const fork = head && (await forkPoint(project.dir, head, others))
  // The agent may have pulled a commit that has been dropped from the target since. That is not its work either.
  const pulled = own?.ref && head && head !== fork && (await formerTip(project.dir, own.ref, head))
  if (!pulled || (await contains(project.repository, fork, pulled)) || (await cameWith(project, tree, pulled)))
    return { head, others, fork }
  return { head, others: [pulled, ...others], fork: pulled }
}
