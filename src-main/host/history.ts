import type { Coordination } from '../coordination/coordination'
import { changeTools } from '../entry/tools/history/changes'
import { fileTools } from '../entry/tools/history/files'
import type { Packs } from '../projects/context/packs'
import type { CommitLog } from '../projects/history/commit-log'
import type { Places } from '../projects/history/places'
import type { Landing } from './landing'
import type { Part } from './part'

/** What reads commits, for the history tools, context packs and notes. */
export interface History {
  places: Places
  commits: CommitLog
  packs: Packs
}

export function wireHistory(
  { sessions, readVersions }: Coordination,
  { places, commits }: History,
  landing: Landing,
): Part {
  const parts = { sessions, readVersions, places, commits, landing }
  return { tools: [...fileTools(parts), ...changeTools(parts)] }
}
