import type { OperatorClient } from '../api/client'
import { HELD_STATUSES, otherSideOf } from '../changesets'
import type { LoggedEvent } from '../events'
import { codeOf } from '../failure'
import { MOST_EVENTS, type Run } from './run'

type Ask = OperatorClient['request']

const MOST = { rows: 5000, told: 2000, diffs: 300, callDetails: 1000 }
const EVENT_PAGE = 5000
// Each kind of detail ends here, so that a run always fits its file.
const DETAIL_CHARACTERS = 16 * 2 ** 20
// Few enough that the agents of a busy host do not notice an export.
const AT_ONCE = 4

async function newestEvents(ask: Ask): Promise<LoggedEvent[]> {
  const { latest } = await ask('events.list', { limit: 1 })
  const start = Math.max(0, latest - MOST_EVENTS)
  const events = await ask('events.standing', { seq: start })
  for (let after = start; after < latest;) {
    const page = (await ask('events.list', { after, limit: EVENT_PAGE })).events
    events.push(...page.filter(({ seq }) => seq <= latest))
    after = page.at(-1)?.seq ?? latest
  }
  return events
}

/** An item that has been trimmed or has gone since it was listed is left out. Losing the host fails the export. */
async function byId<Detail>(
  ids: readonly string[],
  most: number,
  read: (id: string) => Promise<Detail>,
): Promise<Record<string, Detail>> {
  const waiting = [...new Set(ids)].slice(0, most).values()
  const details: Record<string, Detail> = {}
  let size = 0
  const work = async (): Promise<void> => {
    for (const id of waiting) {
      if (size > DETAIL_CHARACTERS) return
      try {
        details[id] = await read(id)
        size += JSON.stringify(details[id]).length
      } catch (error) {
        if (codeOf(error) === undefined || codeOf(error) === 'host_lost') throw error
      }
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work))
  return details
}

export async function gatherRun(ask: Ask): Promise<Run> {
  const { root, version } = await ask('host.info', {})
  const events = await newestEvents(ask)
  const sessions = await ask('sessions.list', {})
  const newest = await ask('changesets.list', { limit: MOST.rows })
  const open = await ask('changesets.list', { statuses: HELD_STATUSES, limit: MOST.rows })
  const changesets = [...new Map([...newest, ...open].map((each) => [each.changeset, each])).values()]
  const { calls } = await ask('calls.list', { limit: MOST.rows })
  const tasks = await ask('tasks.list', { limit: MOST.rows })

  const taskIds = tasks.map(({ task }) => task)
  const commits = changesets.flatMap(otherSideOf).flatMap(({ commit }) => commit ?? [])
  const editing = sessions.filter(({ changed }) => changed.length > 0).map(({ session }) => session)
  const telling = [...open, ...changesets.filter(({ forced }) => forced), ...changesets]
  const conflicted = open.flatMap(({ changeset, conflicts = [] }) =>
    conflicts.map(({ path }) => `${changeset} ${path}`),
  )
  const callIds = [...open.flatMap(({ call }) => call ?? []), ...calls.map(({ id }) => id)]
  return {
    exported_at: Date.now(),
    exported_by: version,
    workspace: root.split(/[\\/]/).findLast(Boolean) ?? 'workspace',
    events,
    agents: await ask('agents.list', {}),
    sessions,
    overlaps: (await ask('overlaps.list', { near: true })).pairs,
    changesets,
    calls,
    tasks,
    task_stories: await byId(taskIds, MOST.diffs, (task) => ask('tasks.show', { task })),
    needs_you: await ask('attention.list', {}),
    told: await byId(
      sessions.map(({ session }) => session),
      MOST.told,
      (session) => ask('sessions.told', { session }),
    ),
    diffs: {
      ...(await byId(
        telling.map(({ changeset }) => changeset),
        MOST.diffs,
        (changeset) => ask('changesets.diff', { changeset }),
      )),
      ...(await byId(editing, MOST.diffs, (session) => ask('sessions.diff', { session }))),
      ...(await byId(taskIds, MOST.diffs, (task) => ask('tasks.diff', { task }))),
      ...(await byId(commits, MOST.diffs, (commit) => ask('commits.diff', { commit }))),
    },
    merged: await byId(conflicted, MOST.diffs, (id) => {
      const gap = id.indexOf(' ')
      return ask('changesets.merged', { changeset: id.slice(0, gap), path: id.slice(gap + 1) })
    }),
    call_details: await byId(callIds, MOST.callDetails, (id) => ask('calls.get', { id })),
  }
}
