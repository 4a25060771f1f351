import fs from 'node:fs'
import path from 'node:path'
import { Failure, messageOf } from '@shared/failure'
import { isBare } from '../git/checkouts'
import { bareStoreAt, mainWorktreeOf } from './bare-store'
import { ManifestReader } from './manifest'
import { isInside, realCommonDirOf, ownGitDirOf } from './repository'

/**
 * The workspace that holds a folder: the nearest manifest, unless a repository that it does not list comes first.
 * Nothing on disk marks a plain folder of repositories, so `isKnown` says which folders have been opened as one.
 */
export function findWorkspaceRoot(dir: string, isKnown: (root: string) => boolean = () => false): string {
  const start = realFolder(dir)
  const checkout = ancestors(start).find(ownGitDirOf)
  const main = checkout && mainCheckoutOf(checkout, isKnown)
  const from = checkout && main ? path.join(main, path.relative(checkout, start)) : start
  const candidates = ancestors(from)
  const withManifest = candidates.find((candidate) => hasManifestFor(candidate, main))
  if (withManifest) return withManifest
  if (!main) return candidates.find(isKnown) ?? start
  const top = path.dirname(main)
  const parent = bareStoreAt(top) ? path.dirname(top) : top
  return !isKnown(main) && isKnown(parent) && !ownGitDirOf(parent) ? parent : main
}

export function realFolder(dir: string): string {
  try {
    return fs.realpathSync.native(path.resolve(dir) + path.sep)
  } catch (error) {
    throw new Failure('folder_missing', `The folder ${dir} cannot be opened: ${messageOf(error)}`, { cause: error })
  }
}

export function ancestors(dir: string): string[] {
  const parent = path.dirname(dir)
  return parent === dir ? [dir] : [dir, ...ancestors(parent)]
}

function mainCheckoutOf(checkout: string, isKnown: (root: string) => boolean): string {
  const gitDir = ownGitDirOf(checkout)
  const common = gitDir && realCommonDirOf(gitDir)
  if (common && isBare(common))
    return gitDir !== common && isKnown(checkout) ? checkout : (mainWorktreeOf(common, isKnown) ?? checkout)
  return common && path.basename(common) === '.git' ? path.dirname(common) : checkout
}

function hasManifestFor(dir: string, checkout: string | undefined): boolean {
  try {
    const manifest = new ManifestReader(dir).read()
    if (!manifest || !checkout || dir.length >= checkout.length) return manifest !== undefined
    const listed = manifest.projects.map((project) => path.resolve(dir, project.path))
    const real = listed.filter((folder) => fs.existsSync(folder)).map((folder) => fs.realpathSync.native(folder))
    return real.some((folder) => folder === checkout || (bareStoreAt(folder) && isInside(folder, checkout)))
  } catch (error) {
    // A broken manifest still marks its workspace, whose tools then say what is wrong with it.
    if (error instanceof Failure) return true
    throw error
  }
}
