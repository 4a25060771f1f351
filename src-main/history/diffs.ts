import type { Patch } from '@shared/api/swarm'
import { joinPatches, patchBetween } from '../git/diff-tree'
import type { Place } from './files'
import { type LineRange, pageOfText } from './page'
import type { CommitOf } from './places'

/** What turns `from` into each place's commit. Without `from`, what that commit itself changed. */
export async function patchAt(places: Place[], from: CommitOf | undefined): Promise<Patch> {
  const patches: Patch[] = []
  for (const { project, repository, commit, path } of places) {
    if (!commit) continue
    const start = from ? await from(project) : ((await repository.objects.commit(commit)).parents[0] ?? null)
    if (start === commit) continue
    const patch = await patchBetween(repository, start, commit, { prefix: project.path, paths: path ? [path] : [] })
    if (patches.push(patch) && patch.truncated) break
  }
  return joinPatches(patches)
}

export function patchPage(patch: Patch, range: LineRange): Record<string, unknown> {
  const { text, more } = pageOfText(patch.diff, range)
  const unread = { truncated: true, hint: 'The diff is too large to read to its end. Ask about a narrower path.' }
  return { diff: text, ...more, ...(patch.truncated && unread) }
}
