import { Packs } from '../context/packs'
import { CommitLog } from '../history/commit-log'
import { Places } from '../history/places'
import type { Core } from './core'

/** What reads commits, for the history tools and for context packs. */
export interface History {
  places: Places
  commits: CommitLog
  packs: Packs
}

export function openHistory({ workspace, repositories, log }: Core): History {
  const places = new Places(workspace, repositories)
  const commits = new CommitLog(log)
  return { places, commits, packs: new Packs(places, commits, log) }
}
