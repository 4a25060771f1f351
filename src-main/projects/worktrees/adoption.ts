import fs from 'node:fs'
import path from 'node:path'
import { Failure } from '@shared/failure'
import type { Targets } from '../../coordination/targets'
import { realCommonDirOf, ownGitDirOf } from '../../base/workspace/repository'
import type { Tree } from './worktree'

export function realFolder(cwd: string): string {
  if (path.isAbsolute(cwd) && fs.existsSync(cwd)) return fs.realpathSync.native(cwd)
  const why = path.isAbsolute(cwd) ? 'does not exist' : 'is not an absolute path'
  throw new Failure('bad_path', `The cwd ${JSON.stringify(cwd)} ${why}.`)
}

/** The linked worktree of a project that holds `dir`, a real location. A project's own checkout is none. */
export function linkedTreeAround(targets: Targets, dir: string): Tree | undefined {
  const gitDir = ownGitDirOf(dir)
  if (gitDir === undefined) return path.dirname(dir) === dir ? undefined : linkedTreeAround(targets, path.dirname(dir))
  const commonDir = realCommonDirOf(gitDir)
  if (commonDir === gitDir) return undefined
  const projects = targets
    .projects()
    .filter(({ repository }) => fs.realpathSync.native(repository.commonDir) === commonDir)
  const [project] = projects
  if (!project || projects.some((one) => one.dir === dir)) return undefined
  return { project: project.name, path: project.path, dir, gitDir, apart: [], marked: [] }
}
