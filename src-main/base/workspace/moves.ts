// How a workspace is known again after its folder has been moved or renamed.
import fs from 'node:fs'
import path from 'node:path'
import { attempt, Failure } from '@shared/failure'
import { linkedCheckoutsOf } from '../git/checkouts'
import { gitDirOf } from '../git/repository'
import { isInside, ownGitDirOf, realCommonDirOf } from './repository'
import { Workspace } from './workspace'

/** Where a state folder's workspace was last served. */
export interface Place {
  root: string
  identity?: string
}

/** Stays the same while a folder moves within one disk. A number alone is soon given to another folder. */
export function identityOf(folder: string): string | undefined {
  const stats = fs.statSync(folder, { bigint: true, throwIfNoEntry: false })
  return stats?.birthtimeNs ? `${stats.ino}/${stats.birthtimeNs}` : undefined
}

/** Whether the workspace of a state folder has left its place, and is now at `root`. A copy leaves the original there. */
export function hasMovedTo(root: string, stateDir: string, last: Place): boolean {
  if (fs.existsSync(last.root)) return false
  if (last.identity !== undefined && last.identity === identityOf(root)) return true
  // After a move to another disk, only git remembers: the repository and the host's worktrees still name each other.
  return commonDirsIn(root)
    .flatMap(linkedCheckoutsOf)
    .some(
      ({ dir, gitDir }) =>
        isInside(stateDir, dir) && path.relative(last.root, gitDirOf(dir)) === path.relative(root, gitDir),
    )
}

function commonDirsIn(root: string): string[] {
  const listed = attempt(() => new Workspace(root).listedWithRoot())
  if (listed instanceof Failure) return []
  return listed.flatMap((project) => ownGitDirOf(path.join(root, project.path)) ?? []).map(realCommonDirOf)
}
