import { Failure } from '@shared/failure'
import { isFile } from '../../base/git/entries'
import { type Place, readBlob, workspacePath } from '../../projects/history/files'
import { decodeText } from '../../base/workspace/text'
import { parseStatusFile, type Task } from './status-file'

const MAX_FILE_BYTES = 256 << 10

/** The tasks of the STATUS.md at the top of a project, however its name is cased. Nothing if there is none. */
export async function projectTasks(place: Place): Promise<{ file: string; tasks: Task[] } | undefined> {
  const { repository, commit } = place
  if (!commit) return undefined
  const top = await repository.objects.tree(await repository.objects.treeOf(commit))
  const [path, entry] = [...top].find(([name, one]) => name.toLowerCase() === 'status.md' && isFile(one)) ?? []
  if (!path || !entry) return undefined
  const file = workspacePath({ ...place, path })
  const content = await readBlob(repository, entry.oid, MAX_FILE_BYTES)
  if (typeof content === 'number')
    throw new Failure('too_large', `${file} is larger than the limit of ${MAX_FILE_BYTES} bytes.`)
  return { file, tasks: parseStatusFile(decodeText(content)) }
}
