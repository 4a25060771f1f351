import { type Cause, OPERATOR } from '@shared/events'
import { newId } from '@shared/ids'
import { type Session, titleOf } from '../../coordination/sessions/session'
import { HOST_ENDED, type Launch, NOT_RESUMED } from '../launching/launch'
import type { TaskRecords } from './records'
import { isOver, launchNoteSchema, newTask, type Task } from './task'

// A task remembers its newest sessions, and as many launches.
const KEPT_MEMBERS = 100
// The launch itself may be what ends the host.
const MAX_CUT_OFF = 5

/** Gives every launch and every `task_start` its task. Call in the transaction that stores the launch or session. */
export class Enlistment {
  /** The id of a task, by the agent whose program runs for it. */
  readonly #launched = new Map<string, string>()

  constructor(private readonly records: TaskRecords) {}

  /** The id of the task that a new session belongs to. A land outside any task belongs to none. */
  session(session: Session): string | undefined {
    const member = { session: session.id, agent: session.agent }
    const known = this.#taskOf(session)
    if (known) {
      // A launch that was being cancelled may still begin its session.
      const isLaunched = known.launches.some(({ state }) => state !== 'exited')
      const takenUp = !isLaunched && { turn: undefined, cancelledAt: undefined, dismissed: undefined }
      this.records.change(known, { sessions: [...known.sessions, member].slice(-KEPT_MEMBERS), ...takenUp })
      return known.id
    }
    if (session.origin !== 'task') return undefined
    const about = { title: titleOf(session.task), key: session.taskKey, sessions: [member] }
    const task = newTask({ id: newId('task'), origin: 'session', ...about })
    this.records.add(task, session.task)
    return task.id
  }

  /** Notes that a launch is new, or has another state. */
  launch(launch: Launch, cause: Cause): void {
    const { agent, state, task_id: id } = launch
    if (id === undefined) return
    if (agent !== undefined && state === 'exited') this.#launched.delete(agent)
    else if (agent !== undefined) this.#launched.set(agent, id)

    const task = this.records.find(id) ?? this.#addFor(launch, id)
    const before = task.launches.find((note) => note.launch === launch.launch)
    const ran = state !== 'queued' && state !== 'starting' && (state !== 'exited' || before?.ran === true)
    if (before?.ran && ran && state !== 'exited') return
    const launches = [...task.launches.filter((note) => note !== before), { ...launchNoteSchema.parse(launch), ran }]
    const isCutOff = state === 'exited' && !ran && launch.evidence === HOST_ENDED && launch.origin === 'queue'
    const mayRetry = task.cancelledAt === undefined && launches.filter((note) => !note.ran).length < MAX_CUT_OFF
    const isLost = launch.evidence === NOT_RESUMED && launch.origin === 'queue' && task.cancelledAt === undefined
    this.records.change(task, {
      launches: launches.slice(-KEPT_MEMBERS),
      ...(state === 'queued' && { launcher: launch.launcher, turn: { ...task.turn, state: 'given' } }),
      ...(state === 'queued' && cause.actor === OPERATOR && { cancelledAt: undefined, dismissed: undefined }),
      ...(ran && { turn: task.turn?.state === 'given' ? undefined : task.turn }),
      ...(isCutOff && mayRetry && !launch.resumable && { turn: { ...task.turn, state: 'wanted' } }),
      ...(isLost && { turn: { state: 'wanted', message: launch.message, anyway: true } }),
    })
  }

  #taskOf({ taskId, taskKey, agent, origin }: Session): Task | undefined {
    if (taskId !== undefined) return this.records.find(taskId)
    const launched = this.records.find(this.#launched.get(agent) ?? '')
    if (launched && (taskKey === undefined || taskKey === launched.key)) return launched
    const keyed = origin === 'task' ? this.records.find(taskKey ?? '') : undefined
    return keyed && (!isOver(keyed) || keyed.standing?.status === 'failed') ? keyed : undefined
  }

  #addFor({ origin, agent, title, task: text, task_key, model, projects, unattended }: Launch, id: string): Task {
    const source =
      origin === 'automation' ? { origin, automation: agent, unattended: true } : ({ origin: 'operator' } as const)
    const task = newTask({ id, title, key: task_key, model, projects, unattended, ...source })
    this.records.add(task, text)
    return task
  }
}
