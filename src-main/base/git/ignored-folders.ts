import { foldersAbove } from '@shared/paths'
import { gitFields } from './run'

// Git compares every pathspec with every tracked file, so beyond this many it is quicker to list all files.
const MAX_PATHSPECS = 50

/** Those of `folders` that an ignore rule covers, whether or not they hold tracked files. */
export async function ignoredFolders(dir: string, folders: readonly string[]): Promise<Set<string>> {
  // This command refuses literal pathspecs. After "./", a name that begins with ":" is no pathspec magic.
  const input = folders.map((folder) => `./${folder}\0`).join('')
  const options = { input, expect: [1], env: { GIT_LITERAL_PATHSPECS: undefined } }
  const ignored = await gitFields(dir, ['check-ignore', '--no-index', '--stdin', '-z'], options)
  return new Set(ignored.map((folder) => folder.slice('./'.length)))
}

/** Those of `folders` that hold no tracked file, at any depth. */
export async function untrackedFolders(dir: string, folders: readonly string[]): Promise<string[]> {
  if (folders.length === 0) return []
  const files = await gitFields(dir, ['ls-files', '-z', '--', ...(folders.length > MAX_PATHSPECS ? [] : folders)])
  const untracked = new Set(folders)
  for (const file of files) for (const holder of [...foldersAbove(file), file]) untracked.delete(holder)
  return [...untracked]
}
