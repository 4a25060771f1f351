import fs from 'node:fs'
import path from 'node:path'
import picomatch from 'picomatch'
import { joinPath } from '@shared/paths'
import { statIfPresent } from '../../base/git/files'

/** The paths below `dir` that a pattern names. Any of its parts may hold wildcards. */
function expand(dir: string, pattern: string): string[] {
  let found = ['']
  for (const part of pattern.split(/[/\\]/).filter((name) => name !== '' && name !== '.')) {
    const matches = picomatch(part, { dot: true, nonegate: true })
    found = found.flatMap((folder) => {
      const names = statIfPresent(path.join(dir, folder))?.isDirectory() ? fs.readdirSync(path.join(dir, folder)) : []
      return names
        .filter((name) => name !== '.git' && (name === part || matches(name)))
        .map((name) => joinPath(folder, name))
    })
  }
  return found.filter(Boolean)
}

/** Copies files and folders that git does not bring, such as `.env`. Answers with those that the worktree lacked. */
export async function copyInto(from: string, to: string, patterns: readonly string[]): Promise<string[]> {
  const copied: string[] = []
  const copy = async (inner: string): Promise<void> => {
    const [source, destination] = [path.join(from, inner), path.join(to, inner)]
    const there = statIfPresent(destination)
    if (!there) {
      // Links within a folder such as node_modules must go on pointing into the copy.
      const verbatimSymlinks = statIfPresent(source)?.isDirectory() === true
      await fs.promises.cp(source, destination, {
        recursive: true,
        verbatimSymlinks,
        mode: fs.constants.COPYFILE_FICLONE,
      })
      copied.push(inner)
    } else if (there.isDirectory() && statIfPresent(source)?.isDirectory())
      for (const name of fs.readdirSync(source)) await copy(joinPath(inner, name))
  }
  for (const pattern of patterns) for (const inner of expand(from, pattern)) await copy(inner)
  return copied
}
