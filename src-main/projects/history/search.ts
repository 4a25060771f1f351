import { joinPath } from '@shared/paths'
import { grepCommit, type Match, type Pattern } from '../../base/git/grep'
import { clip } from './commits'
import { entryAt, notFound } from './files'
import { fitPage } from './page'
import type { Survey } from './places'

const MAX_LINE_LENGTH = 300

export type SearchPage = {
  matches: Match[]
  /** More lines match than this page holds. */
  truncated?: true
  next_offset?: number
}

export async function searchPage(
  survey: Survey,
  pattern: Pattern,
  { offset, limit }: { offset: number; limit: number },
  signal: AbortSignal,
): Promise<SearchPage> {
  const [only, another] = survey.places
  if (only?.path && !another && survey.failures.size === 0 && !(await entryAt(only))) throw notFound(only)
  const found: Match[] = []
  let unread = false
  for (const place of survey.places) {
    const { project, repository, commit, path } = place
    if (unread || found.length > offset + limit) break
    if (!commit) continue
    const grepped = await survey.read(place, () => grepCommit(repository.dir, commit, path, pattern, signal))
    const { matches = [], truncated = false } = grepped ?? {}
    for (const match of matches) found.push({ ...match, path: joinPath(project.path, match.path) })
    unread = truncated
  }
  const wanted = found.slice(offset, offset + limit)
  const matches = fitPage(
    wanted.map((match) => ({ ...match, text: clip(match.text, MAX_LINE_LENGTH) })),
    30,
  )
  const next = offset + matches.length
  return {
    matches,
    ...(unread && { truncated: true }),
    ...(next < found.length && { truncated: true, next_offset: next }),
  }
}
