import { z } from 'zod'
import type { CommitLog } from './commit-log'
import { commitView, type CommitView } from './commits'
import type { Place } from './files'
import { badCursor, commitId, fitPage, readCursor, writeCursor } from './page'
import type { Survey } from './places'

/** For each project with commits left: its name, the commit that the log began at, and how many were given. */
const cursorSchema = z.array(z.tuple([z.string(), commitId, z.number().int().min(0).max(1e9)]))

export type LogPage = {
  commits: (CommitView & { project?: string })[]
  next?: string
}

function resume(
  { places, failures }: Survey,
  cursor: string | undefined,
): { place: Place; head: string; skip: number }[] {
  if (cursor === undefined)
    return places.flatMap((place) => (place.commit ? [{ place, head: place.commit, skip: 0 }] : []))
  return readCursor(cursorSchema, cursor).flatMap(([name, head, skip]) => {
    if (failures.has(name)) return []
    const place = places.find(({ project }) => project.name === name)
    if (!place) throw badCursor()
    return [{ place, head, skip }]
  })
}

/** One page of the commits that changed the survey's places. Projects are interleaved by date, each in its own order. */
export async function logPage(
  log: CommitLog,
  survey: Survey,
  { agent, limit, cursor }: { agent?: string; limit: number; cursor?: string },
): Promise<LogPage> {
  const lanes = await Promise.all(
    resume(survey, cursor).map(async ({ place, head, skip }) => {
      const query = { path: place.path, author: agent, skip, count: limit + 1 }
      const commits = await survey.read(place, () => log.list(place.repository, head, query))
      return { project: place.project.name, head, skip, commits: commits ?? [] }
    }),
  )
  const dated = lanes.flatMap(({ project, commits }) => {
    let at = Infinity
    return commits.map((commit) => ({ project, commit, at: (at = Math.min(at, commit.at)) }))
  })
  const newest = dated.toSorted((a, b) => b.at - a.at).slice(0, limit)
  const several = survey.places.length > 1 || survey.failures.size > 0
  const views = newest.map(({ project, commit }) => ({ ...commitView(commit), ...(several && { project }) }))
  const commits = fitPage(views, 80)
  const left = lanes.flatMap(({ project, head, skip, commits: listed }) => {
    const given = newest.slice(0, commits.length).filter((one) => one.project === project).length
    return given < listed.length ? [[project, head, skip + given]] : []
  })
  return { commits, ...(left.length > 0 && { next: writeCursor(left) }) }
}
