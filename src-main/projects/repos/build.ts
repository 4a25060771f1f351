import type { Needs } from '@shared/dependencies'
import { commandFor, detectBuildSystems, type Task } from './build-systems'
import type { FanOut, Scope, Work } from './fan-out'
import { orderWithNeeds } from './order'
import { type ProjectOutcome, reported } from './outcome'
import { runCommand, Visit } from './visit'

export function runTask(task: Task): Work<object> {
  return async (visit) => {
    const systems = detectBuildSystems(visit.dir)
    const found = commandFor(systems, task)
    if (!found) {
      const names = systems.map((system) => system.name).join(' and ')
      const wanted = task === 'release' ? 'build' : task
      return { skipped: names ? `It has no ${wanted} command for ${names}.` : 'No build system was found in it.' }
    }
    const outcome = await runCommand(found.command)(visit)
    return { ...outcome, fields: { build_system: found.system, command: found.command, ...outcome.fields } }
  }
}

/** Starts each project once all that it needs are done, and skips it if one of those failed. */
export async function runInOrder(
  fanOut: FanOut,
  scope: Scope,
  needs: Needs,
  work: Work<object>,
): Promise<ProjectOutcome[]> {
  const { call } = scope
  const names = scope.projects.map((project) => project.name)
  const order = orderWithNeeds(needs, names)
  const stops = new Map(fanOut.plan(scope).map((stop, at) => [names[at], stop]))
  const start = fanOut.runner(call, work)
  const outcomes = new Map<string, ProjectOutcome>()
  // For each project, the failed project that keeps its dependents from starting. This passes through unselected projects.
  const culprits = new Map<string, Promise<string | undefined>>()
  const finish = async (name: string): Promise<string | undefined> => {
    const failures = await Promise.all((needs.get(name) ?? []).map(async (needed) => culprits.get(needed)))
    const culprit = failures.find((failed) => failed !== undefined)
    const stop = stops.get(name)
    if (!stop) return culprit
    const blocked = culprit !== undefined && stop instanceof Visit && !call.signal.aborted
    const outcome = blocked
      ? reported(call, name, { skipped: `It needs ${culprit}, which failed.` })
      : await start(stop)
    outcomes.set(name, outcome)
    return outcome.error === undefined ? culprit : name
  }
  for (const name of order) culprits.set(name, finish(name))
  await Promise.all(culprits.values())
  return names.flatMap((name) => outcomes.get(name) ?? [])
}
