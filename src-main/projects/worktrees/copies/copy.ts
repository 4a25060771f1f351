import { execFile } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import { foldersAbove, joinPath } from '@shared/paths'
import { statIfPresent } from '../../../base/git/files'
import { type Move, repoint } from './repoint'

/** Node clones files on Linux, and Windows does so by itself. On macOS only the system's `cp` does. */
export function cloneCommand(platform: NodeJS.Platform, source: string, destination: string): string[] | undefined {
  return platform === 'darwin' ? ['/bin/cp', '-c', '-R', '-p', source, destination] : undefined
}

/**
 * Copies files and folders that git does not bring, such as `.env`. Answers with those that the worktree lacked.
 * `beside` has the other projects that lie in the worktree.
 */
export async function copyInto(own: Move, sources: readonly string[], beside: readonly Move[]): Promise<string[]> {
  const copied: string[] = []
  const copy = async (inner: string): Promise<void> => {
    const [source, destination] = [path.join(own.from, inner), path.join(own.to, inner)]
    const there = statIfPresent(destination)
    if (!there) {
      await copyOne(source, destination, [own, ...beside])
      copied.push(inner)
    } else if (there.isDirectory() && statIfPresent(source)?.isDirectory()) {
      for (const name of fs.readdirSync(source)) await copy(joinPath(inner, name))
      if (isPythonEnvironment(source)) await repoint(destination, [own, ...beside])
    }
  }
  // Through a link that the commit has in place of a folder, a copy could be written anywhere.
  const isBlocked = (folder: string): boolean => statIfPresent(path.join(own.to, folder))?.isDirectory() === false
  for (const inner of sources) if (!foldersAbove(inner).some(isBlocked)) await copy(inner)
  return copied
}

function isPythonEnvironment(folder: string): boolean {
  return fs.existsSync(path.join(folder, 'pyvenv.cfg'))
}

async function copyOne(source: string, destination: string, moves: readonly Move[]): Promise<void> {
  // A link to a Python environment would go on importing the checkout's code.
  const from = isPythonEnvironment(source) ? fs.realpathSync.native(source) : source
  const isFolder = statIfPresent(from)?.isDirectory() === true
  await fs.promises.mkdir(path.dirname(destination), { recursive: true })
  if (!isFolder || !(await cloned(from, destination))) {
    // Links within a folder such as node_modules must go on pointing into the copy.
    const options = { recursive: true, verbatimSymlinks: isFolder, mode: fs.constants.COPYFILE_FICLONE }
    await fs.promises.cp(from, destination, options)
  }
  if (isFolder) await repoint(destination, [{ from, to: destination }, ...moves])
}

async function cloned(source: string, destination: string): Promise<boolean> {
  const [program, ...args] = cloneCommand(process.platform, source, destination) ?? []
  if (program === undefined) return false
  try {
    await promisify(execFile)(program, args)
    return true
  } catch {
    // The two folders are on different volumes.
    await fs.promises.rm(destination, { recursive: true, force: true })
    return false
  }
}
