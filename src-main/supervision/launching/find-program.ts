import path from 'node:path'
import which from 'which'
import { Failure } from '@shared/failure'
import type { Launcher } from '../programs/launcher'

export interface FoundProgram {
  file: string
  /** The PATH that it was found on. A version manager keeps the Node that it needs there too. */
  searchPath: string | undefined
}

/** Looks on the host's PATH. A name with a slash is taken from the workspace root. */
export async function findProgram({ name, program, install }: Launcher, root: string): Promise<FoundProgram> {
  const isPath = path.basename(program) !== program
  const searchPath = process.env.PATH
  const file = await which(isPath ? path.resolve(root, program) : program, { path: searchPath, nothrow: true })
  if (file) return { file: path.resolve(file), searchPath }
  const where = isPath ? 'is missing, or is not executable' : 'is not on the PATH'
  const hint = install ? `Install it with "${install}".` : `Install it, or mend launchers.${name} in swarmdeck.yaml.`
  throw new Failure('program_not_found', `The program ${JSON.stringify(program)} ${where}.`, { hint })
}
