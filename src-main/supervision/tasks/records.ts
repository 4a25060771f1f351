import { z } from 'zod'
import { Failure } from '@shared/failure'
import { Signal } from '@shared/signal'
import { type TaskStep, taskStepSchema } from '@shared/tasks'
import type { Store } from '../../base/store/database'
import { dataRow } from '../../base/store/json-column'
import { Mirror } from '../../base/store/mirror'
import { SetMap } from '../../coordination/overlaps/set-map'
import type { TaskBrief } from '../../landing/pull-requests/pull-request'
import { isOver, type Task, taskSchema } from './task'

// Tasks that are over are forgotten long before this. The others are never forgotten.
const MAX_TASKS = 50_000
const KEPT_STEPS = 100
const textRow = z.object({ text: z.string() })

/** Every task: in memory, written through to the store. */
export class TaskRecords {
  /** Fires with a task's id when its record is added or changed, inside the transaction. */
  readonly written = new Signal<string>()
  readonly #store: Store
  readonly #all: Mirror<Task>
  /** The id of a task, by the ids of its sessions and launches. */
  readonly #owners = new Map<string, string>()
  readonly #followers = new SetMap<string, string>()
  #count = 0

  constructor(store: Store) {
    this.#store = store
    this.#all = new Mirror<Task>(store, {
      groupOf: ({ key = '' }) => key,
      onApplied: (after, before) => this.#index(after, before),
    })
    for (const task of store.all(dataRow(taskSchema), 'SELECT data FROM tasks ORDER BY rowid'))
      this.#all.set(task.id, task)
  }

  /** Oldest first. */
  all(): Task[] {
    return this.#all.values()
  }

  /** By id, or else by task key. Of several with the key, it is the newest that is not over, or else the newest. */
  find(name: string): Task | undefined {
    const keyed = (): Task[] => (name === '' ? [] : this.#all.inGroup(name))
    return this.#all.get(name) ?? keyed().findLast((task) => !isOver(task)) ?? keyed().at(-1)
  }

  get(name: string): Task {
    const task = this.find(name)
    if (task) return task
    throw new Failure('unknown_task', `There is no task with the id or key ${JSON.stringify(name.slice(0, 200))}.`)
  }

  /** The task that a session or a launch belongs to. */
  ownerOf(id: string | undefined): Task | undefined {
    return this.#all.get(this.#owners.get(id ?? '') ?? '')
  }

  /** The ids of the tasks that come right after this one. */
  followersOf(id: string): Iterable<string> {
    return this.#followers.get(id)
  }

  textOf({ id }: Task): string {
    return this.#store.get(textRow, 'SELECT text FROM task_texts WHERE task = ?', id)?.text ?? ''
  }

  briefOf(name: string): TaskBrief | undefined {
    const task = this.find(name)
    if (!task) return undefined
    const { id, title, after, issue } = task
    const sessions = task.sessions.map(({ session }) => session)
    return { id, title, after, issue, sessions, text: () => this.textOf(task) }
  }

  historyOf({ id }: Task): TaskStep[] {
    return this.#store.all(taskStepSchema, 'SELECT at, status, why FROM task_steps WHERE task = ? ORDER BY rowid', id)
  }

  add(task: Task, text: string): void {
    if (this.#count >= MAX_TASKS) {
      const hint = 'Land or cancel those that were left unlanded.'
      throw new Failure('too_many_tasks', `A workspace has at most ${MAX_TASKS} tasks.`, { hint })
    }
    this.#store.transaction(() => {
      this.#save(task)
      this.setText(task, text)
      this.written.emit(task.id)
    })
  }

  /** Changes the record as it is now, however old `task` is. */
  change({ id }: Pick<Task, 'id'>, change: Partial<Omit<Task, 'id' | 'key' | 'standing'>>): void {
    this.#save({ ...this.get(id), ...change })
    this.written.emit(id)
  }

  setText({ id }: Task, text: string): void {
    this.#store.run('INSERT OR REPLACE INTO task_texts VALUES (?, ?)', id, text)
  }

  /** With a `step`, its status is new. */
  setStanding(task: Task, standing: Task['standing'], step?: TaskStep): void {
    this.#save(Object.assign({}, task, { standing, updatedAt: step?.at ?? task.updatedAt }))
    if (!step) return
    this.#store.run('INSERT INTO task_steps VALUES (?, ?, ?, ?)', task.id, step.at, step.status, step.why)
    if (!task.standing) return
    const older = 'SELECT rowid FROM task_steps WHERE task = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?'
    this.#store.run(`DELETE FROM task_steps WHERE rowid IN (${older})`, task.id, KEPT_STEPS)
  }

  forget({ id }: Task): void {
    this.#store.run('DELETE FROM tasks WHERE id = ?', id)
    this.#store.run('DELETE FROM task_texts WHERE task = ?', id)
    this.#store.run('DELETE FROM task_steps WHERE task = ?', id)
    this.#all.delete(id)
  }

  #save(task: Task): void {
    const sql = 'INSERT INTO tasks VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data'
    this.#store.run(sql, task.id, JSON.stringify(task))
    this.#all.set(task.id, task)
  }

  #index(after: Task | undefined, before: Task | undefined): void {
    this.#count += Number(after !== undefined) - Number(before !== undefined)
    if (before) {
      for (const id of membersOf(before)) this.#owners.delete(id)
      for (const id of before.after) this.#followers.delete(id, before.id)
    }
    if (after) {
      for (const id of membersOf(after)) this.#owners.set(id, after.id)
      for (const id of after.after) this.#followers.add(id, after.id)
    }
  }
}

function membersOf({ sessions, launches }: Task): string[] {
  return [...sessions.map(({ session }) => session), ...launches.map(({ launch }) => launch)]
}
