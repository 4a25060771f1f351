import { z } from 'zod'
import { joinPath } from '@shared/paths'
import { entryAt, filesAt, notFound, type Place } from './files'
import { badCursor, commitId, fitPage, readCursor, writeCursor } from './page'
import type { Survey } from './places'

const MAX_FILES = 1000
const cursorSchema = z.tuple([z.string(), commitId, z.string()])

/** One page of the files at `places`. The cursor holds the commit, so a branch that moves skips and repeats nothing. */
export async function listFiles(survey: Survey, cursor?: string): Promise<{ files: string[]; next?: string }> {
  const { places } = survey
  const [project, commit, after] = cursor === undefined ? [] : readCursor(cursorSchema, cursor)
  const start = project === undefined ? 0 : places.findIndex((place) => place.project.name === project)
  if (start < 0) throw badCursor()
  const found: { place: Place; path: string }[] = []
  for (const [index, given] of places.slice(start).entries()) {
    if (found.length > MAX_FILES) break
    const resumed = index === 0 && commit !== undefined
    const place = resumed ? { ...given, commit } : given
    if (resumed && !(await entryAt({ ...place, path: after ?? '' }))) throw badCursor()
    const room = MAX_FILES + 1 - found.length
    const paths = await survey.read(place, () => filesAt(place, room, resumed ? after : undefined))
    for (const path of paths ?? []) found.push({ place, path })
  }
  const [only] = places
  if (found.length === 0 && only?.path && cursor === undefined && survey.failures.size === 0) throw notFound(only)
  const paths = found.slice(0, MAX_FILES).map(({ place, path }) => joinPath(place.project.path, path))
  const files = fitPage(paths, 6)
  const last = found[files.length - 1]
  if (!last || files.length === found.length) return { files }
  return { files, next: writeCursor([last.place.project.name, last.place.commit, last.path]) }
}
