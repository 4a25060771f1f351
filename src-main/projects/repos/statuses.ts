import os from 'node:os'
import { readStatus, readStatuses, type Status } from '../../base/git/status'
import { attend, type FanOut, type Scope } from './fan-out'
import type { ProjectOutcome } from './outcome'
import { Visit } from './visit'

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
    // If it fails, its projects are read one by one below, and the one at fault gets git's own words.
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
