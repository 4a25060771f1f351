import os from 'node:os'
import { Failure } from '@shared/failure'
import { noteGitVersion } from './named-hooks'
import { gitText } from './run'

const NEEDED = 'Swarmdeck needs git 2.38 or later'
const hint = 'Install it from https://git-scm.com/downloads, or with your package manager.'

/** Three-way merges without a checkout came with git 2.38. */
export async function requireGit(): Promise<void> {
  const words = await gitText(os.tmpdir(), ['--version']).catch((cause: unknown) => {
    throw new Failure('git_missing', `${NEEDED}, and no git on the PATH could be run.`, { hint, cause })
  })
  const [major = 0, minor = 0] = words.match(/\d+/g)?.map(Number) ?? []
  if (major < 2 || (major === 2 && minor < 38))
    throw new Failure('git_too_old', `${NEEDED}; this is ${words}.`, { hint })
  noteGitVersion(major, minor)
}
