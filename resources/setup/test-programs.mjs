import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { findGitea, findOnPath, GITEA_PREFIX } from './find.mjs'
import { root, say, succeeds } from './run.mjs'
import { canUseApt, ensureSystemPackages, missingFor } from './system-packages.mjs'

const PREFIX = path.join(root, '.cache', 'programs')
const NEW_GIT = path.join(root, '.cache', 'git')
const CHANNEL = ['--override-channels', '-c', 'conda-forge']

/** PostgreSQL and Git LFS, for this process and its children: Debian's as root, else conda-forge's, inside the project. */
export function ensureTestPrograms() {
  process.env.PATH += `${path.delimiter}${path.join(PREFIX, 'bin')}`
  // The tests that need these are skipped without them.
  ensureSystemPackages(missingFor.repositories)
  if (missingFor.machines().length === 0) return
  if (canUseApt() && ensureSystemPackages(missingFor.machines)) return
  if (findOnPath('micromamba')) {
    say(`installing PostgreSQL and Git LFS from conda-forge, in ${PREFIX}`)
    if (succeeds('micromamba', ['create', '-qy', '-p', PREFIX, ...CHANNEL, 'postgresql', 'git-lfs'])) return
  }
  say(`the tests need ${missingFor.machines().join(' and ')}. Install that, or micromamba, which needs no root.`)
}

/** The forge that pull requests are tested against. It needs only git, and takes the one on the PATH. */
export function ensureGitea() {
  if (findGitea(root)) return
  if (findOnPath('micromamba')) {
    const prefix = path.join(root, GITEA_PREFIX)
    say(`installing Gitea from conda-forge, in ${prefix}`)
    if (succeeds('micromamba', ['create', '-qy', '-p', prefix, ...CHANNEL, '--no-deps', 'gitea=1.25'])) return
  }
  say('the tests need Gitea. Install that, or micromamba, which needs no root.')
}

/** A few tests want reftable, which git has from 2.45. This git stays off the PATH, so the others run on the system's. */
export function ensureReftableGit() {
  const version = spawnSync('git', ['version'], { encoding: 'utf8' }).stdout ?? ''
  if (Number(/ 2\.(\d+)/.exec(version)?.[1] ?? Infinity) >= 45 || fs.existsSync(path.join(NEW_GIT, 'bin', 'git')))
    return
  if (findOnPath('micromamba')) {
    say(`installing a git with reftable from conda-forge, in ${NEW_GIT}`)
    if (succeeds('micromamba', ['create', '-qy', '-p', NEW_GIT, ...CHANNEL, 'git>=2.45'])) return
  }
  say('this git has no reftable, so the tests of reftable run on refs in files.')
}
