import path from 'node:path'
import { shellEnv } from 'shell-env'
import which from 'which'
import { Failure } from '@shared/failure'
import { within } from '../../base/async/waits'
import type { Launcher } from './clients/client'

// A slow profile takes a second or two. One that takes longer is waiting for something that will not come.
const LOGIN_SHELL_TIMEOUT_MS = 5000

let loginPath: Promise<string | undefined> | undefined

function askLoginShell(): Promise<string | undefined> {
  const answer = shellEnv(process.env.SHELL).then(
    (env) => env.PATH,
    () => undefined,
  )
  return within(answer, LOGIN_SHELL_TIMEOUT_MS)
}

export interface FoundProgram {
  file: string
  /** The PATH that it was found on. A version manager keeps the Node that it needs there too. */
  searchPath: string | undefined
}

/** Looks on the host's PATH, and then on the login shell's. A name with a slash is taken from the workspace root. */
export async function findProgram({ name, program, install }: Launcher, root: string): Promise<FoundProgram> {
  const isPath = path.basename(program) !== program
  const lookOn = async (searchPath: string | undefined): Promise<FoundProgram | undefined> => {
    const file = await which(isPath ? path.resolve(root, program) : program, { path: searchPath, nothrow: true })
    return file ? { file: path.resolve(file), searchPath } : undefined
  }
  const found = (await lookOn(process.env.PATH)) ?? (await lookOn(await (loginPath ??= askLoginShell())))
  if (found) return found
  const where = isPath ? 'is missing, or is not executable' : "is not on the PATH, nor on the login shell's"
  const hint = install ? `Install it with "${install}".` : `Install it, or mend launchers.${name} in swarmdeck.yaml.`
  throw new Failure('program_not_found', `The program ${JSON.stringify(program)} ${where}.`, { hint })
}
