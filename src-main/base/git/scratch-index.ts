import fs from 'node:fs'
import path from 'node:path'
import { statIfPresent, withScratchFolder } from './files'
import { gitDirOf } from './repository'
import type { GitOptions } from './run'

/** Hands `work` what makes git use a scratch index: a copy of that of the checkout `copyOf`, or an empty one. */
export function withScratchIndex<T>(copyOf: string | undefined, work: (index: GitOptions) => Promise<T>): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const real = copyOf && path.join(gitDirOf(copyOf), 'index')
    const copy = path.join(scratch, 'index')
    const stats = real && statIfPresent(real)
    if (real && stats) {
      await fs.promises.copyFile(real, copy)
      // Git doubts entries as new as their index. A newer copy would make it miss an edit of that same moment.
      await fs.promises.utimes(copy, stats.atime, new Date(stats.mtimeMs - 1000))
    }
    return work({
      env: { GIT_INDEX_FILE: copy },
      config: ['core.fsync=loose-object', 'core.fsyncMethod=batch', 'core.safecrlf=false', 'core.splitIndex=false'],
    })
  })
}
