import type { CommitLog } from '../history/commit-log'
import { commitView } from '../history/commits'
import { entryAt, filesAt, type Place, workspacePath } from '../history/files'
import { MODE } from '../../base/git/entries'
import { ownersOf } from '../review/owners'
import type { Fact } from './budget'

// A folder's files are counted this far, to say how many were left out.
const MAX_COUNTED = 500

export interface PackFile extends Place {
  exists: boolean
}

/** The files at `places`: those named first, then those of the folders, each folder in turn. */
export async function filesOf(places: readonly Place[]): Promise<PackFile[]> {
  const found = await Promise.all(
    places.map(async (place) => {
      const entry = await entryAt(place)
      if (entry?.mode !== MODE.folder)
        return place.path === '' ? [] : [{ turn: 0, file: { ...place, exists: entry !== undefined } }]
      const paths = await filesAt(place, Math.ceil(MAX_COUNTED / places.length))
      return paths.map((path, index) => ({ turn: index + 1, file: { ...place, path, exists: true } }))
    }),
  )
  const inTurn = found.flat().toSorted((a, b) => a.turn - b.turn)
  return [...new Map(inTurn.map(({ file }) => [workspacePath(file), file])).values()]
}

export async function ownerFacts(files: readonly PackFile[]): Promise<Fact[]> {
  const owned = await Promise.all(files.map((file) => ownersOf(file.repository, file.commit, file.path)))
  return files.flatMap((file, index) => {
    const owners = owned[index] ?? []
    const shared = { key: owners.toSorted().join('\n'), path: workspacePath(file) }
    return owners.length === 0 ? [] : [{ section: 'owners', rank: index + 0.3, item: { owners }, shared }]
  })
}

export async function lastChangeFacts(log: CommitLog, files: readonly PackFile[]): Promise<Fact[]> {
  const facts = await Promise.all(
    files.map(async (file, index): Promise<Fact[]> => {
      if (!file.commit || !file.exists) return []
      const commits = await log.list(file.repository, file.commit, { path: file.path, skip: 0, count: 1 })
      return commits.map((last) => {
        const shared = { key: last.commit, path: workspacePath(file) }
        return { section: 'history', rank: index + 0.5, item: commitView(last), shared }
      })
    }),
  )
  return facts.flat()
}
