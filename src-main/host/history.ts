import { Packs } from '../projects/context/packs'
import type { Coordination } from '../coordination/coordination'
import { CommitLog } from '../projects/history/commit-log'
import { Places } from '../projects/history/places'
import type { Landing } from '../landing/landing'
import { changeTools } from '../entry/tools/history/changes'
import { fileTools } from '../entry/tools/history/files'
import type { Core } from './core'
import type { Part } from './part'

/** What reads commits, for the history tools, context packs and notes. */
export interface History {
  places: Places
  commits: CommitLog
  packs: Packs
}

export function openHistory({ log, workspace }: Core, coordination: Coordination): History {
  const places = new Places(coordination.targets, workspace)
  const commits = new CommitLog(log)
  coordination.branchLogs.announced.listen((written) => commits.announce(written.commits))
  return { places, commits, packs: new Packs({ coordination, places, commits, log }) }
}

export function wireHistory(
  { sessions, readVersions }: Coordination,
  { places, commits }: History,
  landing: Landing,
): Part {
  const parts = { sessions, readVersions, places, commits, landing }
  return { tools: [...fileTools(parts), ...changeTools(parts)] }
}
