import fs from 'node:fs'
import path from 'node:path'
import { withScratchFolder } from './files'
import { readMarkers } from './markers'
import { runGit } from './run'

const SIDES = ['ours', 'base', 'theirs'] as const
// Unlike any marker that the files hold already.
const LABELS = { ours: 'dry-run-ours', base: 'dry-run-base', theirs: 'dry-run-theirs' }
// Git exits with the number of conflicts, up to this.
const CONFLICT_COUNTS = Array.from({ length: 127 }, (_, index) => index + 1)

/** The hunks that a merge of two edits of a text would leave in conflict. It needs no repository. */
export function conflictingHunks(
  texts: Record<(typeof SIDES)[number], Buffer>,
): Promise<ReturnType<typeof readMarkers>['hunks']> {
  return withScratchFolder(async (folder) => {
    await Promise.all(SIDES.map((side) => fs.promises.writeFile(path.join(folder, side), texts[side])))
    const args = ['merge-file', '--stdout', '--diff3', ...SIDES.flatMap((side) => ['-L', LABELS[side]]), ...SIDES]
    const { stdout } = await runGit(folder, args, { expect: CONFLICT_COUNTS })
    return readMarkers(stdout.toString(), LABELS).hunks
  })
}
