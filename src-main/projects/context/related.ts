import { isFile } from '../../base/git/entries'
import type { CommitLog } from '../history/commit-log'
import type { Place } from '../history/files'
import { type IdentifierSearch, identifiersOf } from './identifiers'

const MAX_COMPANIONS = 10
// Each costs a process.
const MAX_PROJECTS_SEARCHED = 4

async function existing(places: Place[]): Promise<Place[]> {
  const entries = await Promise.all(
    places.map(({ repository, commit, path }) => repository.objects.entry(commit, path)),
  )
  return places.filter((_, index) => entries[index] && isFile(entries[index]))
}

/** The files that history changes together with `files`, the most often first. */
export async function changedTogether(log: CommitLog, files: readonly Place[]): Promise<Place[]> {
  const companions: { place: Place; times: number }[] = []
  for (const file of files) {
    const commits = file.commit ? await log.companions(file.repository, file.commit, file.path) : []
    const counts = new Map<string, number>()
    for (const path of commits.flat()) counts.set(path, (counts.get(path) ?? 0) + 1)
    // Once is chance, unless the file has hardly any past.
    const enough = commits.length > 2 ? 2 : 1
    for (const [path, times] of counts) if (times >= enough) companions.push({ place: { ...file, path }, times })
  }
  const likeliest = companions.toSorted((a, b) => b.times - a.times).slice(0, MAX_COMPANIONS * files.length)
  return existing(likeliest.map(({ place }) => place))
}

/** The files that hold the task's identifiers, in the projects of the places that `where` gives. */
export async function holdingIdentifiers(
  search: IdentifierSearch,
  task: string,
  where: () => Promise<Place[]>,
): Promise<Place[]> {
  const names = identifiersOf(task)
  if (names.length === 0) return []
  const projects = new Map((await where()).map((place) => [place.project.name, place]))
  const found = await Promise.all(
    [...projects.values()].slice(0, MAX_PROJECTS_SEARCHED).map(async (place) => {
      const paths = place.commit ? await search.files(place.repository, place.commit, names) : []
      return paths.map((path) => ({ ...place, path }))
    }),
  )
  return existing(found.flat())
}
