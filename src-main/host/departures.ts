import type { Coordination } from '../coordination/coordination'
import { Departures } from '../coordination/departures'
import type { Core } from './core'
import type { Part } from './part'
import type { WorktreesPart } from './worktrees'

// A relay that exits says so itself. This is how soon one that was killed is noticed.
const LOOK_MS = 400

/** Frees what agents held when they have gone. */
export function wireDepartures(core: Core, coordination: Coordination, worktrees: WorktreesPart): Part {
  const departures = new Departures({ ...core, keepPlaceOf: (session) => worktrees.linger(session) }, coordination)
  let timer: NodeJS.Timeout | undefined
  const logged = (step: () => void): void => {
    try {
      step()
    } catch (error) {
      core.log.error('The sessions of an agent that has gone could not be ended.', error)
    }
  }
  return {
    handlers: {
      'agents.leave': ({ name, connection }) => {
        departures.leave(name, connection)
        return {}
      },
    },
    start() {
      logged(() => departures.recover())
      timer = setInterval(() => logged(() => departures.lookForDeadRelays()), LOOK_MS).unref()
    },
    close: () => clearInterval(timer),
  }
}
