import fs from 'node:fs'
import { BY_HOST, type Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import type { TaskRow } from '@shared/tasks'
import { Upkeep } from '../../base/async/upkeep'
import { within } from '../../base/async/waits'
import type { Foundation } from '../../coordination/foundation'
import { isUnattended, type Order } from '../launching/launch'
import type { LaunchTable } from '../launching/launch-table'
import type { Launches } from '../launching/launches'
import type { Steering } from '../steering/steering'
import type { TaskBoard } from './board'
import type { TaskRecords } from './records'
import { type Task, wrongStatus } from './task'
import { heldBackNote, leftBehind } from './work'

// A prompt is one argument of a program, and Linux takes 128 KiB in one. The rest is for our own words.
const MAX_PROMPT_BYTES = 120_000
// An unattended program exits within moments of its last turn.
const EXIT_PATIENCE_MS = 20_000

interface QueueParts extends Foundation<'log' | 'agents'> {
  records: TaskRecords
  board: TaskBoard
  launches: Launches
  launchTable: LaunchTable
  steering: Steering
}

/** Starts an agent on each queued task as a place comes free, oldest first, and on the work that the task has so far. */
export class TaskQueue {
  readonly #parts: QueueParts
  readonly #moving: Upkeep

  constructor(parts: QueueParts) {
    this.#parts = parts
    this.#moving = new Upkeep(parts.log, 'The queue of tasks could not move.', () => this.#advance())
    parts.launches.vacant.listen(() => void this.#moving.run())
    parts.board.changed.listen(({ status }) => status === 'queued' && void this.#moving.run())
  }

  close(): Promise<void> {
    return this.#moving.close()
  }

  /** Queues an agent to go on with a task. If its agent's program still runs, that one is told to go on. */
  async continue(name: string, wish: { launcher?: string; message?: string }, cause: Cause): Promise<TaskRow> {
    const { records, board, launches, steering } = this.#parts
    const { id, title, projects, ...task } = board.task(name)
    const launcher = wish.launcher ?? task.launcher
    if (launcher !== undefined) await launches.requireStartable([{ launcher, projects }])
    const row = board.row(id)
    const running = launches.live(row.launch ?? '')
    if (running?.running && !running.done && row.status !== 'cancelled' && launcher === task.launcher) {
      await steering.goOn(running.id, wish.message, cause)
      return board.row(id)
    }
    if (row.status === 'landed') {
      if (wish.message === undefined) throw wrongStatus(row, 'Say with --message what more is to be done.')
    } else if (!row.actions.includes('continue')) {
      const hint = row.actions.includes('start') ? 'Start it instead.' : 'Wait until it has ended, or cancel it first.'
      throw wrongStatus(row, hint)
    }
    if (launcher === undefined)
      throw new Failure('launcher_required', `No launcher has worked on “${title}”.`, {
        hint: 'Give one with --launcher.',
      })
    if (Buffer.byteLength(records.textOf(records.get(id)) + (wish.message ?? '')) > MAX_PROMPT_BYTES)
      throw new Failure('too_large', `The task and the message together may have at most ${MAX_PROMPT_BYTES} bytes.`)
    // A task that was cancelled before its turn keeps its place in the order.
    const anyway = task.launches.length + task.sessions.length > 0
    records.change(
      { id },
      {
        launcher,
        model: launcher === task.launcher ? task.model : undefined,
        turn: { state: 'wanted', message: wish.message, anyway },
        cancelledAt: undefined,
        dismissed: undefined,
      },
    )
    // Its program is being cancelled, or has ended its session and only waits for another prompt.
    if (running) await launches.stop([running.id], cause)
    return board.row(id)
  }

  /** If a task's program is on its way out, resolves when it has been cleared up after. */
  async cleared(name: string): Promise<void> {
    const { board, launches, launchTable, agents } = this.#parts
    const live = launches.live(board.row(name).launch ?? '')
    if (!live) return
    const launch = launchTable.get(live.id)
    const hadLastTurn = live.adapter !== undefined && isUnattended(launch) && launch.state === 'idle'
    if (hadLastTurn || agents.isGone(launch.agent ?? '')) await within(live.ended, EXIT_PATIENCE_MS)
  }

  /** The order that starts a launch's task again, on what it left. Nothing if that would be a task of its own. */
  orderAgain(launch: string): Order | undefined {
    const { records, board } = this.#parts
    const owner = records.ownerOf(launch)
    const row = owner && board.row(owner.id)
    return row?.actions.includes('continue') ? this.#orderFor(records.get(row.task)) : undefined
  }

  #advance(): void {
    const { records, board, launches } = this.#parts
    if (launches.room() === 0) return
    board.catchUp()
    for (const task of records.all()) {
      if (task.turn?.state !== 'wanted' || task.standing?.status !== 'queued' || this.#isEnding(task)) continue
      if (launches.room() === 0) return
      if (!this.#resume(task)) launches.enqueue([this.#orderFor(task)], BY_HOST)
    }
  }

  /** What its last agent leaves is not known yet. */
  #isEnding(task: Task): boolean {
    const { sessions, launches } = this.#parts.board.workOf(task)
    return (
      sessions.some(({ state }) => state === 'saving') ||
      launches.some(({ launch }) => this.#parts.launches.live(launch))
    )
  }

  /** Goes on in the last launch's conversation, if its program has one and the work is where that launch left it. */
  #resume(task: Task): boolean {
    const { board, launches, launchTable, agents } = this.#parts
    const last = launchTable.find(task.launches.at(-1)?.launch ?? '')
    if (last?.conversation === undefined || last.launcher !== task.launcher || last.origin === 'automation')
      return false
    const work = board.workOf(task)
    const left = leftBehind(work)
    const isInPlace = left
      ? left.worktree?.path === last.worktree
      : work.changesets.length === 0 && !fs.existsSync(last.worktree ?? '')
    if (last.resumable) launches.resume(last.launch, task.turn?.message, BY_HOST)
    else if (isInPlace && agents.isGone(last.agent ?? ''))
      launches.resume(last.launch, task.turn?.message, BY_HOST, { takesUp: left?.id })
    else return false
    return true
  }

  #orderFor(task: Task): Order {
    const { id, key, launcher = '', model, projects, unattended, turn } = task
    const work = this.#parts.board.workOf(task)
    // A session that was kept for a resume may have edits that nobody has seen yet.
    const from = leftBehind(work) ?? work.sessions.findLast(({ state, worktree }) => state === 'unattended' && worktree)
    const request = { launcher, task: this.#parts.records.textOf(task), task_key: key, model, projects, unattended }
    const message = [heldBackNote(work), turn?.message].filter(Boolean).join('\n\n') || undefined
    return { ...request, origin: 'queue', task_id: id, takes_up: from?.id, message }
  }
}
