import path from 'node:path'
import { findOnPath } from './find.mjs'
import { root, say, succeeds } from './run.mjs'
import { canUseApt, ensureSystemPackages, missingFor } from './system-packages.mjs'

const PREFIX = path.join(root, '.cache', 'programs')

/** PostgreSQL and Git LFS, for this process and its children: Debian's as root, else conda-forge's, inside the project. */
export function ensureTestPrograms() {
  process.env.PATH += `${path.delimiter}${path.join(PREFIX, 'bin')}`
  if (missingFor.machines().length === 0) return
  if (canUseApt() && ensureSystemPackages(missingFor.machines)) return
  if (findOnPath('micromamba')) {
    say(`installing PostgreSQL and Git LFS from conda-forge, in ${PREFIX}`)
    const channel = ['--override-channels', '-c', 'conda-forge']
    if (succeeds('micromamba', ['create', '-qy', '-p', PREFIX, ...channel, 'postgresql', 'git-lfs'])) return
  }
  say(`the tests need ${missingFor.machines().join(' and ')}. Install that, or micromamba, which needs no root.`)
}
