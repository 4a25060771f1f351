import { runGit } from './run'

interface BlamedLine {
  line: number
  commit: string
  text: string
}

/** The commit that last changed each of the lines `from` to `to`, counted from 1. */
export async function blameLines(
  dir: string,
  commit: string,
  path: string,
  range: { from: number; to: number },
  signal: AbortSignal,
): Promise<BlamedLine[]> {
  // A configured file of revisions to ignore need not exist, and would make git fail.
  const plain = ['--porcelain', '--no-textconv', '--no-ignore-revs-file']
  const args = ['blame', ...plain, `-L${range.from},${range.to}`, commit, '--', path]
  const lines: BlamedLine[] = []
  let place = { line: 0, commit: '' }
  for (const row of (await runGit(dir, args, { signal })).stdout.toString().split('\n')) {
    const [, id, line] = /^([0-9a-f]{40,64}) \d+ (\d+)/.exec(row) ?? []
    if (id) place = { line: Number(line), commit: id }
    else if (row.startsWith('\t')) lines.push({ ...place, text: row.slice(1).replace(/\r$/, '') })
  }
  return lines
}
