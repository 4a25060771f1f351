import os from 'node:os'
import { LRUCache } from 'lru-cache'
import type { RepoFacts } from '@shared/repos'
import { readStatus, readStatuses, type Status } from '../../base/git/status'
import { attend, type FanOut, type Scope } from './fan-out'
import type { ProjectOutcome } from './outcome'
import { Visit } from './visit'
import { gitText } from '../../base/git/run'
import { detectBuildSystems } from './build-systems'

// Electron takes longer to start a process than git takes for a small project's status, so one start serves a group.
const MAX_GROUP = 16
// Enough groups that one slow project does not leave a core idle for long.
const GROUPS = 2 * os.availableParallelism()

/** Reads the status of every project, and answers for each with the fields that `describe` makes of it. */
export function fromStatuses<Fields>(
  fanOut: FanOut,
  scope: Scope,
  describe: (status: Status, visit: Visit) => Fields | Promise<Fields>,
): Promise<ProjectOutcome<Fields>[]> {
  const { call } = scope
  const stops = fanOut.plan(scope)
  const visits = stops.filter((stop) => stop instanceof Visit)
  const size = Math.min(MAX_GROUP, Math.floor(visits.length / GROUPS))
  const grouped = new Map<Visit, Promise<Status | undefined>>()
  for (let from = 0; size > 1 && from < visits.length; from += size) {
    const group = visits.slice(from, from + size)
    const dirs = group.map((visit) => visit.dir)
    // If a group's read fails, its projects are read singly below, and the project at fault gets git's own words.
    const statuses = fanOut.readOne(call, () => readStatuses(dirs, call.signal)).catch(() => [])
    for (const [at, visit] of group.entries())
      grouped.set(
        visit,
        statuses.then((all) => all[at]),
      )
  }
  const work = async (visit: Visit): Promise<{ fields: Fields }> => {
    const known = await grouped.get(visit)
    return fanOut.readOne(call, async () => ({
      fields: await describe(known ?? (await readStatus(visit.dir, call.signal)), visit),
    }))
  }
  return Promise.all(stops.map((stop) => attend(stop, work)))
}

const MAX_SUBJECT_LENGTH = 200

type LastCommit = NonNullable<RepoFacts['last_commit']>

// A commit never changes, so a project whose HEAD stands still costs one process, not two.
const commits = new LRUCache<string, LastCommit>({ max: 4096 })

export async function factsOf(
  dir: string,
  { commit, files, ...status }: Status,
  signal: AbortSignal,
): Promise<RepoFacts> {
  return {
    ...status,
    dirty: files.length > 0,
    changes: files.length,
    last_commit: commit === null ? null : await describeCommit(dir, commit, signal),
    languages: [...new Set(detectBuildSystems(dir).flatMap((system) => [...system.languages, system.name]))],
  }
}

async function describeCommit(dir: string, commit: string, signal: AbortSignal): Promise<LastCommit> {
  let known = commits.get(commit)
  if (!known) {
    const args = ['log', '-1', '--encoding=UTF-8', '--format=%ct%n%s', commit, '--']
    const [seconds, subject = ''] = (await gitText(dir, args, { signal })).split('\n')
    known = { commit, at: Number(seconds) * 1000, subject: subject.slice(0, MAX_SUBJECT_LENGTH) }
    commits.set(commit, known)
  }
  return known
}
