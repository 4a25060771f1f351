import path from 'node:path'
import { Failure } from '@shared/failure'
import type { ChangedFile } from '@shared/repos'
import { nameText } from './names'
import { runGit } from './run'

export interface Status {
  /** Null when HEAD is detached. */
  branch: string | null
  /** Null when there is no commit yet. */
  commit: string | null
  upstream: string | null
  ahead: number
  behind: number
  files: ChangedFile[]
}

const WORDS: Record<string, ChangedFile['status']> = { A: 'added', D: 'deleted', R: 'renamed', C: 'copied' }
// In each kind of record, how many fields come before the path.
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1 }
const FORMAT = ['--porcelain=v2', '-z', '--branch', '--ahead-behind', '--renames']
const STATUS = ['status', ...FORMAT, '--untracked-files=all', '--ignore-submodules=none']
const FOLDERS_KEY = 'swarmdeck.folder'

/** One git process, which takes no lock. With `paths`, it looks at those alone. */
export async function readStatus(dir: string, signal?: AbortSignal, paths: readonly string[] = []): Promise<Status> {
  const args = paths.length > 0 ? [...STATUS, '--', ...paths.map((one) => one || '.')] : STATUS
  const [status] = parseStatuses(nameText((await runGit(dir, args, { signal })).stdout))
  if (!status) throw new Failure('git_failed', `git status printed nothing in ${dir}.`)
  return status
}

/** Git starts each folder's `git status` itself, far more cheaply than the host could. Fails if any folder fails. */
export async function readStatuses(dirs: readonly string[], signal: AbortSignal): Promise<Status[]> {
  const config = dirs.map((dir) => `${FOLDERS_KEY}=${dir}`)
  // Started inside a repository, git might hand that one on to its children.
  const outside = path.parse(process.execPath).root
  const { stdout } = await runGit(outside, ['for-each-repo', `--config=${FOLDERS_KEY}`, ...STATUS], { signal, config })
  const statuses = parseStatuses(nameText(stdout))
  if (statuses.length === dirs.length) return statuses
  throw new Failure('git_failed', `git gave ${statuses.length} statuses for ${dirs.length} folders.`)
}

/** Reads any number of statuses in a row. Each begins with its commit. */
export function parseStatuses(output: string): Status[] {
  const statuses: Status[] = []
  const records = output.split('\0').values()
  for (const record of records) {
    if (record.startsWith('# branch.oid '))
      statuses.push({ branch: null, commit: null, upstream: null, ahead: 0, behind: 0, files: [] })
    const status = statuses.at(-1)
    if (!status) continue
    const fields = record.split(' ')
    const [kind = '', code = ''] = fields
    const before = Object.hasOwn(FIELDS_BEFORE_PATH, kind) ? FIELDS_BEFORE_PATH[kind] : undefined
    if (kind === '#') Object.assign(status, headerOf(fields))
    else if (before !== undefined) {
      const file = { path: fields.slice(before).join(' '), ...stateOf(kind, code) }
      status.files.push(kind === '2' ? { ...file, from: records.next().value } : file)
    }
  }
  return statuses
}

function headerOf([, name, value = '', second]: string[]): Partial<Status> {
  if (name === 'branch.oid') return { commit: value === '(initial)' ? null : value }
  if (name === 'branch.head') return { branch: value === '(detached)' ? null : value }
  if (name === 'branch.upstream') return { upstream: value }
  return name === 'branch.ab' ? { ahead: Math.abs(Number(value) || 0), behind: Math.abs(Number(second) || 0) } : {}
}

function stateOf(kind: string, [index = '.', disk = '.']: string): Pick<ChangedFile, 'status' | 'staged'> {
  if (kind === '?') return { status: 'untracked', staged: 'no' }
  if (kind === 'u') return { status: 'conflicted', staged: 'no' }
  const staged = index === '.' ? 'no' : disk === '.' ? 'yes' : 'partly'
  return { status: WORDS[index === '.' || disk === 'D' ? disk : index] ?? 'modified', staged }
}
