import path from 'node:path'
import { Failure, attempt } from '@shared/failure'
import { bareStoreAt, mainWorktreeOf } from './bare-store'
import { ManifestReader } from './manifest'
import { isInside, ownGitDirOf } from './repository'
import { findWorkspaceRoot, realFolder } from './root'
import { servedFile, stateDirOf, stateHome } from './state-folder'
import { Workspace } from './workspace'

export function wasServed(root: string): boolean {
  return servedFile.read(stateDirOf(root)) !== undefined
}

/** Whether the folder is a repository, holds repositories, or has a manifest, readable or not. */
export function hasProjects(dir: string): boolean {
  const workspace = attempt(() => new Workspace(dir))
  return workspace instanceof Failure || attempt(() => workspace.manifest() ?? workspace.listed()[0]) !== undefined
}

/** The served repositories in a plain folder that has never been a workspace itself. */
export function servedWithin(dir: string): string[] {
  if (wasServed(dir) || ownGitDirOf(dir)) return []
  const held = attempt(() => {
    const workspace = new Workspace(dir)
    return workspace.manifest() ? [] : workspace.listed().map((project) => path.resolve(dir, project.path))
  })
  return held instanceof Failure ? [] : held.filter(wasServed)
}

/** Worktrees lie in their workspace's state folder. */
function ownerOf(dir: string): string | undefined {
  const home = stateHome()
  const [name] = isInside(home, dir) ? path.relative(home, dir).split(path.sep) : []
  return name ? servedFile.read(path.join(home, name))?.root : undefined
}

/** A bare store has no files, so its main worktree is opened in its place, unless a manifest beside it lists projects. */
function worktreeFor(dir: string): string | undefined {
  const store = bareStoreAt(dir)
  return store && !attempt(() => new ManifestReader(dir).read()) ? mainWorktreeOf(store, wasServed) : undefined
}

/** A named folder that can be a workspace is the root. Otherwise the root is the workspace around the folder. */
export function locateWorkspace(named?: string): string {
  const given = realFolder(named ?? '.')
  const dir = worktreeFor(given) ?? given
  if (named !== undefined && (wasServed(dir) || hasProjects(dir))) return dir
  return ownerOf(dir) ?? findWorkspaceRoot(dir, wasServed)
}
