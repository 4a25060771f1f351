import fs from 'node:fs'
import path from 'node:path'
import { withScratchFolder } from './files'
import { escapeSeparators, type MarkedText, readMarkers, type Side, unescapeSeparators } from './markers'
import { runGit } from './run'

const SIDES = ['ours', 'base', 'theirs'] as const
// Unlike any marker that the files hold already.
const LABELS = { ours: 'dry-run-ours', base: 'dry-run-base', theirs: 'dry-run-theirs' }
// Git exits with the number of conflicts, up to this.
const CONFLICT_COUNTS = Array.from({ length: 127 }, (_, index) => index + 1)

/** Merges two edits of a text, which need no repository. The result has one character for each byte. */
export function mergeTexts(texts: Record<Side, Buffer>): Promise<MarkedText> {
  return withScratchFolder(async (folder) => {
    for (const side of SIDES)
      await fs.promises.writeFile(path.join(folder, side), escapeSeparators(texts[side].toString('latin1')), 'latin1')
    const args = ['merge-file', '--stdout', '--diff3', ...SIDES.flatMap((side) => ['-L', LABELS[side]]), ...SIDES]
    const { stdout } = await runGit(folder, args, { expect: CONFLICT_COUNTS })
    return unescapeSeparators(readMarkers(stdout.toString('latin1'), LABELS))
  })
}
