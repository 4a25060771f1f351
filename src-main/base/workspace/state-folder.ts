import { hash } from 'node:crypto'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { Failure, messageOf } from '@shared/failure'
import envPaths from 'env-paths'
import { z } from 'zod'
import { namesIn } from '../git/files'
import { isRunning } from '../process/process-list'
import { hasMovedTo, type Place } from './moves'
import { ownGitDirOf, isInside } from './repository'
import { ancestors } from './root'

export const DATABASE_FILE = 'state.db'

/** A small JSON file in a state folder, which can be read with no host and no database. */
export class StateFile<Content> {
  constructor(
    private readonly name: string,
    private readonly schema: z.ZodType<Content>,
  ) {}

  /** A damaged file counts as missing: the next host writes it anew. */
  read(stateDir: string): Content | undefined {
    try {
      return this.schema.parse(JSON.parse(fs.readFileSync(path.join(stateDir, this.name), 'utf8')))
    } catch {
      return undefined
    }
  }

  write(stateDir: string, content: Content): void {
    const file = path.join(stateDir, this.name)
    fs.writeFileSync(`${file}.new`, `${JSON.stringify(content)}\n`, { mode: 0o600 })
    fs.renameSync(`${file}.new`, file)
  }

  remove(stateDir: string): void {
    fs.rmSync(path.join(stateDir, this.name), { force: true })
  }
}

/** Exists once the workspace has been served. */
export const servedFile = new StateFile(
  'workspace.json',
  z.object({ root: z.string(), port: z.number().int().min(1).max(65_535) }),
)
/** Written by every host. It is what finds the state folder again when the workspace has moved. */
export const placeFile = new StateFile('place.json', z.object({ root: z.string(), identity: z.string().optional() }))
/** Exists while a host serves, and after it has crashed. The token is good for that one run. */
export const addressFile = new StateFile(
  'host.json',
  z.object({ pid: z.number().int().positive(), origin: z.url(), token: z.string() }),
)

/** Where the workspace's host is, if its process still runs. */
export function liveAddress(stateDir: string): ReturnType<typeof addressFile.read> {
  const address = addressFile.read(stateDir)
  return address && isRunning(address.pid) ? address : undefined
}

/** The real location of a path whose last parts may not exist yet. */
function realLocation(file: string): string {
  if (fs.existsSync(file) || path.dirname(file) === file) return fs.realpathSync.native(file)
  return path.join(realLocation(path.dirname(file)), path.basename(file))
}

export function stateHome(): string {
  return realLocation(path.resolve(process.env.SWARMDECK_HOME || envPaths('swarmdeck', { suffix: '' }).data))
}

export function lastPlaceOf(stateDir: string): Place | undefined {
  return placeFile.read(stateDir) ?? servedFile.read(stateDir)
}

/** A state folder is named after its workspace's first place. It keeps that name, since agents work in its worktrees. */
export function stateDirOf(root: string): string {
  const home = stateHome()
  const name = path
    .basename(root)
    .replace(/[^\w-]+/g, '_')
    .slice(0, 32)
  const usual = path.join(home, `${name}-${hash('sha256', root).slice(0, 12)}`)
  const isTaken = (dir: string): boolean => (placeFile.read(dir)?.root ?? root) !== root
  if (fs.existsSync(usual) && !isTaken(usual)) return usual
  const places = namesIn(home).flatMap((other) => {
    const last = lastPlaceOf(path.join(home, other))
    return last ? [{ dir: path.join(home, other), last }] : []
  })
  const found =
    places.find(({ last }) => last.root === root) ?? places.find(({ dir, last }) => hasMovedTo(root, dir, last))
  let free = usual
  for (let count = 2; isTaken(free); count++) free = `${usual}-${count}`
  return found?.dir ?? free
}

/** Makes the workspace's state folder, for the user alone. */
export function makeStateDir(root: string): string {
  const dir = stateDirOf(root)
  const hint = 'Set SWARMDECK_HOME to a folder of yours that is outside every repository.'
  const checkout = ancestors(dir).find(ownGitDirOf)
  // Some keep their dotfiles in a repository at the top of their home folder, where all of their data then lies.
  const inDotfiles = checkout === realLocation(os.homedir()) && !process.env.SWARMDECK_HOME && !isInside(root, dir)
  if (checkout && !inDotfiles) {
    throw new Failure('state_in_repository', `The state folder ${dir} would be inside the repository ${checkout}.`, {
      hint,
    })
  }
  try {
    fs.mkdirSync(dir, { recursive: true, mode: 0o700 })
    fs.chmodSync(dir, 0o700)
    if (inDotfiles) fs.writeFileSync(path.join(dir, '.gitignore'), '*\n')
  } catch (error) {
    throw new Failure('state_unusable', `The state folder cannot be made: ${messageOf(error)}`, { hint, cause: error })
  }
  return dir
}
