import { reachable, roundsOf } from '@shared/dependencies'
import { Failure } from '@shared/failure'
import { newId } from '@shared/ids'
import type { TaskRequest, TaskRow } from '@shared/tasks'
import type { Foundation } from '../../coordination/foundation'
import { titleOf } from '../../coordination/sessions/session'
import type { Launches } from '../launching/launches'
import type { TaskBoard } from './board'
import type { TaskRecords } from './records'
import { isOver, newTask, type Task, wrongStatus } from './task'

const MAX_UNSTARTED = 10_000
// More than an operator would read as one plan.
const MAX_PROPOSED_PER_AGENT = 50
const MAX_PROPOSED = 500

export type Proposal = Pick<TaskRequest, 'task' | 'task_key'> & { launcher?: string; after?: string[] }

interface PlanningParts extends Foundation<'store' | 'settings' | 'sessions'> {
  records: TaskRecords
  board: TaskBoard
  launches: Launches
}

function cycle(title: string): Failure {
  return new Failure('task_cycle', `“${title}” would wait for itself: the tasks that it comes after form a cycle.`)
}

/** Adds tasks, puts them in order and lets them start. `TaskQueue` then starts their agents. */
export class Planning {
  constructor(private readonly parts: PlanningParts) {}

  /** Adds all or none. A task that is sure to fail is refused now, not at its turn. */
  async add(requests: readonly TaskRequest[]): Promise<TaskRow[]> {
    const { store, records, board, launches } = this.parts
    await launches.requireStartable(requests)
    this.#requireRoom(requests.length)
    const ids = requests.map(() => newId('task'))
    const byKey = new Map(requests.map(({ task_key }, at) => [task_key, ids[at]]))
    const idOf = (name: string | number): string => {
      const id = typeof name === 'number' ? ids[name] : (byKey.get(name) ?? records.get(name).id)
      if (id === undefined) throw new Failure('unknown_task', `The list has no task at place ${name}.`)
      return id
    }
    const added = requests.map(({ task: text, task_key: key, after = [], ...how }, at) => {
      const about = { id: idOf(at), title: titleOf(text), key: key || undefined, after: [...new Set(after.map(idOf))] }
      return { text, task: newTask({ origin: 'operator', turn: { state: 'wanted' }, ...how, ...about }) }
    })
    const isNew = new Set(ids)
    const inOrder = new Set(
      roundsOf(new Map(added.map(({ task }) => [task.id, task.after.filter((id) => isNew.has(id))]))).flat(),
    )
    store.transaction(() => {
      for (const { task, text } of added) {
        if (!inOrder.has(task.id)) throw cycle(task.title)
        this.#requireFreeKey(task.key)
        records.add(task, text)
      }
    })
    return ids.map((id) => board.row(id))
  }

  /** An agent's task. It starts without the operator only as far as `tasks.agents_may_start` allows. */
  async propose(agent: string, proposal: Proposal): Promise<TaskRow> {
    const { store, records, board, launches, settings, sessions } = this.parts
    const { task: text, task_key: key } = proposal
    const parentId = sessions.liveOf(agent).findLast(({ taskId }) => taskId)?.taskId ?? ''
    const launcher = proposal.launcher ?? records.find(parentId)?.launcher
    if (launcher !== undefined) await launches.requireStartable([{ launcher }])
    this.#requireRoom(1)

    const own = records.all().filter((task) => task.proposedBy === agent && !isOver(task))
    const title = titleOf(text)
    const repeated = own.find((task) => task.title === title && task.key === key && records.textOf(task) === text)
    if (repeated) return board.row(repeated.id)
    this.#requireFreeKey(key)
    const parent = records.find(parentId)
    const root = records.find(parent?.root ?? parentId)
    // An agent can begin any number of sessions, so only the operator's own tasks bring an allowance.
    const allowance =
      root?.origin === 'operator' || root?.origin === 'automation' ? settings.current().tasks.agents_may_start : 0
    const starts = root !== undefined && launcher !== undefined && (root.startedByAgents ?? 0) < allowance
    if (!starts) this.#requireFewProposals(own)
    const task = newTask({
      id: newId('task'),
      origin: 'agent',
      title,
      key,
      launcher,
      ...(launcher === parent?.launcher && { model: parent?.model }),
      unattended: parent?.unattended,
      after: [...new Set(proposal.after?.map((name) => records.get(name).id))],
      proposedBy: agent,
      parent: parent?.id,
      root: root?.id,
      turn: { state: starts ? 'wanted' : 'proposed' },
    })
    store.transaction(() => {
      records.add(task, text)
      if (starts) records.change(root, { startedByAgents: (root.startedByAgents ?? 0) + 1 })
    })
    return board.row(task.id)
  }

  /** Replaces what a task comes after. */
  order(name: string, names: readonly string[]): TaskRow {
    const { records, board } = this.parts
    const task = board.task(name)
    if (!isUnstarted(task))
      throw wrongStatus(board.row(task.id), 'Only a task that has not started can wait for others.')
    const after = [...new Set(names.map((other) => records.get(other).id))]
    if (reachable(new Map(records.all().map((one) => [one.id, one.after])), after).has(task.id)) throw cycle(task.title)
    records.change(task, { after, turn: task.turn && { ...task.turn, anyway: undefined } })
    return board.row(task.id)
  }

  /** Starts all or none. A blocked task leaves its place in the order, unless it waits for one that is started with it. */
  async start(names: readonly string[], launcher: string | undefined): Promise<TaskRow[]> {
    const { store, records, board, launches } = this.parts
    const launcherOf = (task: Task): string => {
      const chosen = task.launcher ?? launcher
      if (chosen !== undefined) return chosen
      throw new Failure('launcher_required', `“${task.title}” names no launcher.`, {
        hint: 'Give one with --launcher.',
      })
    }
    const named = new Set(names.map((name) => board.task(name).id))
    const ids = [...named]
    const unstarted = ids.map((id) => records.get(id)).filter(isUnstarted)
    await launches.requireStartable(unstarted.map((task) => ({ ...task, launcher: launcherOf(task) })))
    const rows = ids.map((id) => board.row(id))
    store.transaction(() => {
      for (const row of rows) {
        const task = records.get(row.task)
        if (row.status === 'queued' || row.status === 'working') continue
        if (!isUnstarted(task))
          throw wrongStatus(row, 'Only a proposed or blocked task can be started. Continue any other.')
        records.change(task, {
          launcher: launcherOf(task),
          turn: { state: 'wanted', anyway: row.status === 'blocked' && !task.after.some((id) => named.has(id)) },
        })
      }
    })
    return ids.map((id) => board.row(id))
  }

  #requireRoom(count: number): void {
    this.parts.board.catchUp()
    if (this.parts.records.all().filter(isUnstarted).length + count > MAX_UNSTARTED)
      throw new Failure('queue_full', `At most ${MAX_UNSTARTED} tasks can wait to start.`)
  }

  #requireFewProposals(own: readonly Task[]): void {
    const proposedIn = (tasks: readonly Task[]): number => tasks.filter(({ turn }) => turn?.state === 'proposed').length
    if (proposedIn(own) < MAX_PROPOSED_PER_AGENT && proposedIn(this.parts.records.all()) < MAX_PROPOSED) return
    const message = `At most ${MAX_PROPOSED_PER_AGENT} of your tasks, and ${MAX_PROPOSED} in all, can wait for the operator.`
    throw new Failure('too_many_proposals', message)
  }

  #requireFreeKey(key: string | undefined): void {
    const holder = this.parts.records.find(key ?? '')
    if (!holder || isOver(holder)) return
    const hint = 'Choose another key, or continue or cancel that task.'
    throw new Failure('task_key_taken', `The task ${holder.id} has the key ${JSON.stringify(key)}, and is not over.`, {
      hint,
    })
  }
}

function isUnstarted({ turn }: Task): boolean {
  return turn !== undefined && turn.state !== 'given'
}
