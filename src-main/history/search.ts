import { joinPath } from '@shared/paths'
import { grepCommit, type Match, type Pattern } from '../git/grep-commit'
import { clip } from './commits'
import { entryAt, notFound, type Place } from './files'
import { fitPage } from './page'

const MAX_LINE_LENGTH = 300

export type SearchPage = {
  matches: Match[]
  /** More lines match than this page holds. */
  truncated?: true
  next_offset?: number
}

export async function searchPage(
  places: Place[],
  pattern: Pattern,
  { offset, limit }: { offset: number; limit: number },
  signal: AbortSignal,
): Promise<SearchPage> {
  const [only, another] = places
  if (only?.path && !another && !(await entryAt(only))) throw notFound(only)
  const found: Match[] = []
  let unread = false
  for (const { project, repository, commit, path } of places) {
    if (unread || found.length > offset + limit) break
    if (!commit) continue
    const { matches, truncated } = await grepCommit(repository.dir, commit, path, pattern, signal)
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
