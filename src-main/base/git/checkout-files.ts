import type { Change } from './entries'
import { gitFields, type GitOptions, runGit } from './run'

export const REFUSAL =
  /not uptodate|would be (overwritten|removed)|would lose untracked|index\.lock|resolve your current index/

/** Git changed nothing, and says why. `path` is the file in the way, if it names one. */
export interface Objection {
  words: string
  path?: string
}

/** Moves a checkout's index and files from one commit to another, keeping other edits. If it throws, it may be half done. */
export async function switchFiles(
  dir: string,
  from: string,
  to: string,
  index: GitOptions = {},
): Promise<Objection | undefined> {
  const attempt = async (): Promise<Objection | undefined> => {
    const args = ['read-tree', '-m', '-u', '--no-recurse-submodules', from, to]
    const { exitCode, stderr } = await runGit(dir, args, { ...index, expect: [128], refusal: REFUSAL })
    return exitCode === 0 ? undefined : { words: stderr.trim(), path: /^error: [^']*'(.*)'/m.exec(stderr)?.[1] }
  }
  const refusal = await attempt()
  if (!refusal?.words.includes('not uptodate')) return refusal
  // A file that was only touched looks edited until the index is refreshed, which costs a look at every file.
  await runGit(dir, ['update-index', '-q', '--refresh'], { ...index, expect: [1, 128] })
  return attempt()
}

/** Sets entries of the index, and touches no file. */
export async function stageChanges(
  dir: string,
  changes: readonly Change[],
  oidLength: number,
  index: GitOptions = {},
): Promise<void> {
  const line = ({ path, mode, blob }: Change): string =>
    `${blob ? `${mode} ${blob}` : `0 ${'0'.repeat(oidLength)}`}\t${path}\0`
  const deletionsFirst = changes.toSorted((a, b) => Number(a.blob !== null) - Number(b.blob !== null))
  await runGit(dir, ['update-index', '--replace', '-z', '--index-info'], {
    ...index,
    input: deletionsFirst.map(line).join(''),
  })
}

/** Sets entries of the index to these files as they are on disk. */
export async function stageFiles(dir: string, paths: readonly string[], index: GitOptions = {}): Promise<void> {
  const args = ['update-index', '--add', '--remove', '-z', '--stdin']
  if (paths.length > 0) await runGit(dir, args, { ...index, input: paths.join('\0') })
}

/** The blob of each path in the index. */
export async function stagedBlobs(dir: string, index: GitOptions = {}): Promise<Map<string, string>> {
  const lines = await gitFields(dir, ['ls-files', '--stage', '-z'], index)
  return new Map(lines.map((line) => [line.slice(line.indexOf('\t') + 1), line.split(' ')[1] ?? '']))
}

/** Writes these files as the index has them. */
export async function restoreFiles(dir: string, paths: readonly string[], index: GitOptions = {}): Promise<void> {
  await runGit(dir, ['checkout-index', '--force', '--index', '-z', '--stdin'], { ...index, input: paths.join('\0') })
}
