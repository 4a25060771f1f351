import type { Patch } from '@shared/api/swarm'
import { joinPatches, patchBetween } from '../../base/git/diff-tree'
import type { Place } from './files'
import { type LineRange, pageOfText } from './page'
import type { CommitOf, Survey } from './places'

/** What turns `from` into each place's commit. Without `from`, what that commit itself changed. */
export async function patchAt(survey: Survey, from: CommitOf | undefined): Promise<Patch> {
  const patches: Patch[] = []
  for (const place of survey.places) {
    const patch = await survey.read(place, () => patchOf(place, from))
    if (patch && patches.push(patch) && patch.truncated) break
  }
  return joinPatches(patches)
}

async function patchOf(place: Place, from: CommitOf | undefined): Promise<Patch | undefined> {
  const { project, repository, commit, path } = place
  if (!commit) return undefined
  const start = from ? await from(project) : ((await repository.objects.commit(commit)).parents[0] ?? null)
  if (start === commit) return undefined
  return patchBetween(repository, start, commit, { prefix: project.path, paths: path ? [path] : [] })
}

export function patchPage(patch: Patch, range: LineRange): Record<string, unknown> {
  const { text, more } = pageOfText(patch.diff, range)
  const unread = { truncated: true, hint: 'The diff is too large to read to its end. Ask about a narrower path.' }
  return { diff: text, ...more, ...(patch.truncated && unread) }
}
