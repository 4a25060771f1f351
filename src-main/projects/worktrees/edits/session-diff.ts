import type { Patch } from '@shared/api/swarm'
import { CHECKOUT } from '@shared/events'
import { joinPatches, patchBetween } from '../../../base/git/diff-tree'
import { snapshotTree } from '../../../base/git/snapshot'
import { baseIn, type Session } from '../../../coordination/sessions/session'
import { type OpenProject, pathIn, type Targets, touches } from '../../../coordination/targets'
import { ownVersion } from '../own-work'
import { hasSavedEdits, requireOnDisk, standingOf, type Tree, type Worktree } from '../worktree'

/** What a session has changed on disk at or below `path`, or its saved edits. Nothing if it has no files on disk. */
export async function diffOnDisk(
  targets: Targets,
  session: Session,
  worktree: Worktree | undefined,
  path = '',
): Promise<Patch | undefined> {
  if (session.agent !== CHECKOUT && worktree?.state !== 'present' && !(worktree && hasSavedEdits(worktree)))
    return undefined
  const spanOf = async (project: OpenProject, tree: Tree | undefined): Promise<[string | null, string] | undefined> => {
    if (!tree) return [await project.repository.objects.idOf('HEAD'), await snapshotTree(project.dir)]
    if (worktree?.state !== 'present')
      return tree.saved ? [baseIn(session, project.name)?.commit ?? null, tree.saved] : undefined
    requireOnDisk(tree)
    const { fork } = await standingOf(targets, session, tree)
    return [fork, await ownVersion(project, tree, fork)]
  }
  const patches: Patch[] = []
  for (const project of session.projects.map((name) => targets.project(name))) {
    if (!touches(project, path)) continue
    const tree = worktree?.trees.find((one) => one.project === project.name)
    const span = await spanOf(project, tree)
    const options = { prefix: project.path, paths: [pathIn(project, path)].filter(Boolean) }
    if (span) patches.push(await patchBetween(project.repository, ...span, options))
  }
  return joinPatches(patches)
}
