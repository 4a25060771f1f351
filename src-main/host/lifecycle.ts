import { Upkeep } from '../base/async/upkeep'
import { trimJournal } from '../base/calls/journal-trim'
import { watchSettings } from '../base/workspace/settings-watch'
import type { Core } from './core'
import type { Parts } from './parts'
import type { Teardown } from './teardown'

const MINUTE_MS = 60_000
// At the highest rates measured, the journal grows by a tenth of its limit in this time.
const TRIM_MS = 20_000
// A relay that exits says so itself. This is how soon a relay that was killed is noticed.
const DEAD_RELAYS_MS = 400
// How soon a dialog or a message for an idle agent is noticed.
const AGENTS_MS = 500
// What needs the operator is announced at the second look that finds it.
const ATTENTION_MS = 700

/**
 * Starts the parts, after a crashed host's programs have been ended and before any request. They close in the reverse
 * order, once every call has ended and while the store is still open. A `brief` host begins no scheduled work.
 */
export async function startParts(core: Core, parts: Parts, brief: boolean, teardown: Teardown): Promise<void> {
  const { calls, events, log, settings, agents } = core
  const { coordination, machines, retirement, workplaces, edits, landing, health, launches, departures, scheduler } =
    parts
  const repeat = (ms: number, failure: string, work: (closing: AbortSignal) => unknown): Upkeep => {
    const upkeep = new Upkeep(log, failure, work).every(ms)
    teardown.add(() => upkeep.close())
    return upkeep
  }

  teardown.add(watchSettings(settings, events, log))
  teardown.add(() => parts.watcher.close())
  teardown.add(() => core.syntax.close())
  teardown.add(() => agents.tidy())
  repeat(TRIM_MS, 'The state could not be trimmed.', async (closing) => {
    await trimJournal(calls.journal, closing)
    await events.trim(closing)
    agents.tidy()
  })

  teardown.add(() => coordination.sessions.saveActivity())
  await coordination.targets.start()
  if (!brief) await new Upkeep(log, 'The targets were not noted.', () => parts.lastTargets.remember()).run()
  void repeat(MINUTE_MS, 'Old sessions were not tidied.', (closing) =>
    coordination.tidy(closing, parts.tasks.neededSessions()),
  ).run()
  teardown.add(() => machines.close())
  await machines.start()

  const retiring = repeat(60 * MINUTE_MS, 'Worktrees were not tidied.', () => retirement.tidy())
  teardown.add(() => Promise.all([edits.close(), retirement.close()]))
  teardown.add(() => workplaces.close())
  if (!brief) {
    edits.start()
    await new Upkeep(log, 'The worktrees could not be taken up.', () => parts.worktrees.resume()).run()
    void retiring.run()
  }

  teardown.add(() => landing.close())
  landing.start(brief)
  repeat(MINUTE_MS, 'Old changesets were not tidied.', (closing) => landing.tidy(closing))
  teardown.add(() => health.close())
  if (!brief) health.start()
  await parts.repos.atomicBatches.start()

  teardown.add(() => parts.tasks.close())
  teardown.add(() => launches.close())
  await launches.recover()
  await parts.tasks.start(brief)
  repeat(MINUTE_MS, 'Old tasks were not tidied.', (closing) => parts.tasks.tidy(closing))
  teardown.add(() => parts.steering.close())
  repeat(AGENTS_MS, 'Agents could not be followed.', () => {
    parts.steering.look()
    launches.forgetLostPlaces()
  })
  if (!brief) launches.open()
  const notFreed = 'The sessions of an agent that has gone could not be ended.'
  await new Upkeep(log, notFreed, () => departures.recover()).run()
  repeat(DEAD_RELAYS_MS, notFreed, () => departures.lookForDeadRelays())
  teardown.add(() => scheduler.close())
  await scheduler.recover()
  if (!brief) scheduler.open()

  const { budgets, list } = parts.attention
  teardown.add(() => list.close())
  if (!brief) {
    repeat(AGENTS_MS, 'Budgets could not be enforced.', () => budgets.look())
    repeat(ATTENTION_MS, 'What needs the operator could not be worked out.', () => list.look())
  }

  // Remotes close first, so that no land waits for a remote at shutdown.
  teardown.add(() => parts.remotes.close())
}
