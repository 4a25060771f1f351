import type { TaskBoard } from './board'
import type { ForgeWork } from './forge-work'
import type { Handover } from './handover'
import type { Planning } from './planning'
import type { TaskQueue } from './queue'
import type { TaskRecords } from './records'
import type { Settlement } from './settlement'

/** The parts of tasks/ that the ways in are handed. */
export interface TaskParts {
  records: TaskRecords
  board: TaskBoard
  planning: Planning
  queue: TaskQueue
  settlement: Settlement
  forgeWork: ForgeWork
  handover: Handover
}
