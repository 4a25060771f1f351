import { Leftovers } from '../landing/worktree/leftovers'
import { type BoardParts, TaskBoard } from '../supervision/tasks/board'
import { ForgeWork } from '../supervision/tasks/forge-work'
import { Handover } from '../supervision/tasks/handover'
import type { TaskParts } from '../supervision/tasks/parts'
import { Planning } from '../supervision/tasks/planning'
import { TaskQueue } from '../supervision/tasks/queue'
import type { TaskRecords } from '../supervision/tasks/records'
import { Settlement } from '../supervision/tasks/settlement'
import { forgetOldTasks, isNeeded } from '../supervision/tasks/upkeep'
import type { Core } from './core'
import type { Parts } from './parts'

type Below = Pick<
  Parts,
  | 'coordination'
  | 'worktrees'
  | 'retirement'
  | 'restoration'
  | 'edits'
  | 'landing'
  | 'launches'
  | 'launchTable'
  | 'steering'
  | 'permissions'
>

export interface Tasks extends TaskParts {
  /** Call when the last host's launches have been cleared up, and before any launch starts. */
  start(brief: boolean): Promise<void>
  /** The ended sessions whose saved work a task still needs. */
  neededSessions(): string[]
  tidy(signal: AbortSignal): Promise<void>
  close(): Promise<void>
}

/** Builds the parts that follow tasks and act on them. `records` is built earlier, since sessions and launches join it. */
export function buildTasks(core: Core, records: TaskRecords, below: Below, holdsOn: BoardParts['holdsOn']): Tasks {
  const { store, events, log, settings, agents } = core
  const {
    coordination,
    worktrees,
    retirement,
    restoration,
    edits,
    landing,
    launches,
    launchTable,
    steering,
    permissions,
  } = below
  const { sessions } = coordination
  const { changesets, worktreeLands, forges, branches, branchFollower } = landing
  const leftovers = new Leftovers({ events, log, coordination, worktrees, changesets, retirement })
  const work = { agents, sessions, changesets, worktrees: worktrees.records, worktreeLands, launchTable }
  const board = new TaskBoard({ branches, store, events, log, records, permissions, ...work, holdsOn })
  const planning = new Planning({ store, settings, sessions, records, board, launches })
  const queue = new TaskQueue({ log, agents, records, board, launches, launchTable, steering })
  const acting = { records, board, launches, restoration, leftovers, edits, landing }
  const settlement = new Settlement({ store, log, coordination, ...acting })
  return {
    records,
    board,
    planning,
    queue,
    settlement,
    forgeWork: new ForgeWork({ targets: coordination.targets, forges, branches, branchFollower, board }),
    handover: new Handover({ sessions, records, board, restoration, settlement, edits }),
    async start(brief) {
      const known = leftovers.open()
      await settlement.recover()
      // A brief host answers one command, at once.
      if (brief) await known
      board.open()
    },
    neededSessions: () =>
      worktrees.records.all().flatMap(({ session }) => (isNeeded(records, session) ? [session] : [])),
    tidy: (signal) => forgetOldTasks({ store, events, records }, Date.now(), signal),
    async close() {
      board.close()
      await Promise.all([queue.close(), leftovers.close()])
    },
  }
}
