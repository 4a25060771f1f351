import { BY_HOST } from '@shared/events'
import { Signal } from '@shared/signal'
import { hasEnded, standingSchema, type Standing, type TaskRow } from '@shared/tasks'
import { deferred, within } from '../../base/async/waits'
import type { Appended } from '../../base/store/event-log'
import type { Foundation } from '../../coordination/foundation'
import { titleOf } from '../../coordination/sessions/session'
import { viewWithOtherSide } from '../../landing/changesets/other-side'
import type { PullRequestRecords } from '../../landing/pull-requests/records'
import type { Permissions } from '../steering/permissions'
import { sumUsage } from '../steering/usage-book'
import type { TaskRecords } from './records'
import { actionsOf, type Facts, type Hold, statusOf } from './status'
import { isOver, type Task } from './task'
import { type Work, workOf, type WorkParts } from './work'

// A land moves a task's session and changeset several times in a row.
const GATHER_MS = 50
// Under a stream of lands, nearly all of the host's time is left to the agents.
const SLICE_MS = 3
const MAX_COMMITS_IN_ROW = 100
const MAX_WHY_LENGTH = 600

export interface BoardParts extends WorkParts, Foundation<'store' | 'events' | 'log'> {
  records: TaskRecords
  permissions: Permissions
  branches: PullRequestRecords
  holdsOn(task: Task): Hold[]
}

/** Keeps each task's standing in step with its sessions, launches and changesets. Whatever it answers is up to date. */
export class TaskBoard {
  /** Fires after the commit that changed a task's row. */
  readonly changed = new Signal<TaskRow>()
  readonly #parts: BoardParts
  readonly #stale = new Set<string>()
  /** The tasks whose own record has changed, and with it their row. */
  readonly #written = new Set<string>()
  /** For each live session, the tasks whose status line may name it as the cause of a stop. */
  readonly #stoppedBy = new Map<string, Set<string>>()
  #isOpen = false
  #timer: NodeJS.Timeout | undefined

  constructor(parts: BoardParts) {
    this.#parts = parts
    parts.records.written.listen((id) => {
      this.#written.add(id)
      this.touch(id)
    })
    parts.events.appended.listen((event) => this.#hear(event))
    parts.worktreeLands.cameToRest.listen((session) => this.touch(parts.records.ownerOf(session)?.id))
  }

  /** Call once the last host's launches have been cleared up. That host may have ended before it had caught up. */
  open(): void {
    const { records, sessions, changesets } = this.#parts
    this.#isOpen = true
    this.touchAll()
    for (const task of records.all()) if (task.turn?.state === 'wanted') this.touch(task.id)
    for (const id of [...sessions.live().map((one) => one.id), ...changesets.open().map((one) => one.session)])
      this.touch(records.ownerOf(id)?.id)
    this.catchUp()
  }

  close(): void {
    this.#isOpen = false
    clearTimeout(this.#timer)
  }

  /** Oldest first. */
  rows(): TaskRow[] {
    this.catchUp()
    return this.#parts.records.all().map((task) => this.#rowOf(task))
  }

  /** By id or task key. */
  row(name: string): TaskRow {
    return this.#rowOf(this.task(name))
  }

  /** By id or task key, with its standing up to date. */
  task(name: string): Task {
    this.catchUp()
    return this.#parts.records.get(name)
  }

  /** The row of a task once it has ended, or as it is after `ms`. */
  async ended(name: string, ms: number, signal: AbortSignal): Promise<TaskRow> {
    const { id } = this.task(name)
    const end = deferred()
    const stop = this.changed.listen(({ task, status }) => task === id && hasEnded(status) && end.resolve())
    if (!hasEnded(this.row(id).status)) await within(end.promise, ms, signal)
    stop()
    return this.row(id)
  }

  workOf(task: Task): Work {
    return workOf(task, this.#parts)
  }

  /** Says that a task's standing may have changed. An event about the task, or its session or launch, says so too. */
  touch(id: string | undefined): void {
    if (id === undefined) return
    this.#stale.add(id)
    this.#catchUpSoon()
  }

  /** Touches all that are not over. */
  touchAll(): void {
    for (const task of this.#parts.records.all()) if (!isOver(task)) this.touch(task.id)
  }

  catchUp(deadline = Infinity): void {
    if (!this.#isOpen || this.#stale.size === 0) return
    const due = [...this.#stale]
    try {
      this.#parts.store.transaction(() => {
        // A change adds the tasks that come after it to the set.
        for (const id of this.#stale) {
          this.#refresh(id)
          if (performance.now() > deadline) return
        }
      })
    } catch (error) {
      for (const id of due) this.#stale.add(id)
      throw error
    }
  }

  #catchUpSoon(): void {
    if (!this.#isOpen) return
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      try {
        this.catchUp(performance.now() + SLICE_MS)
        if (this.#stale.size > 0) this.#catchUpSoon()
      } catch (error) {
        this.#parts.log.error('The status of tasks could not be stored.', error)
      }
    }, GATHER_MS)
  }

  #hear({ kind, data }: Appended): void {
    const { records, sessions } = this.#parts
    if (kind.startsWith('task.')) return
    const { task, session, launch, agent } = data
    if (typeof task === 'string') this.touch(task)
    for (const id of [session, launch]) if (typeof id === 'string') this.touch(records.ownerOf(id)?.id)
    if ((kind === 'session.ended' || kind === 'session.expired') && typeof session === 'string') {
      for (const id of this.#stoppedBy.get(session) ?? []) this.touch(id)
      this.#stoppedBy.delete(session)
    }
    // Several tasks may have landed on one branch.
    if (kind.startsWith('pull_request.')) this.touchAll()
    if (kind.startsWith('permission.') && typeof agent === 'string')
      for (const { taskId } of sessions.liveOf(agent)) this.touch(taskId)
  }

  #refresh(id: string): void {
    const { records, store, events } = this.#parts
    this.#followWording(records.find(id))
    this.#stale.delete(id)
    const task = records.find(id)
    if (!task) return
    // A task that an earlier version stored comes with its time, and is no news. Its first status must be its true one.
    const pastTime = task.standing ? undefined : task.updatedAt
    if (pastTime !== undefined && this.workOf(task).sessions.some(({ state }) => state === 'saving')) return
    const standing = this.#standingOf(task)
    if (!this.#written.delete(id) && JSON.stringify(standing) === JSON.stringify(task.standing)) return
    const { status, why } = standing
    const isNew = status !== task.standing?.status
    records.setStanding(task, standing, isNew ? { at: pastTime ?? Date.now(), status, why } : undefined)
    if (pastTime !== undefined) return
    events.append(BY_HOST, `task.${isNew ? status : 'changed'}`, { task: id, title: task.title, why })
    if (isNew || standing.stuck_behind !== task.standing?.stuck_behind)
      for (const follower of records.followersOf(id)) this.#stale.add(follower)
    store.afterCommit(() => this.changed.emit(this.#rowOf(records.get(id))))
  }

  /** A task that an agent began is called what that agent now calls it. */
  #followWording(task: Task | undefined): void {
    const { records, sessions } = this.#parts
    const session = task?.origin === 'session' && sessions.findLive(task.sessions[0]?.session ?? '')
    if (!session || session.task === records.textOf(task)) return
    records.setText(task, session.task)
    records.change(task, { title: titleOf(session.task) })
  }

  #factsOf(task: Task, { sessions, launches, changesets, outdated }: Work): Facts {
    const { records, permissions, branches } = this.#parts
    const { turn, cancelledAt, dismissed } = task
    const awaited = turn?.state === 'wanted' && !turn.anyway ? task.after : []
    const present = sessions.filter(({ state }) => state === 'attended').map(({ agent }) => agent)
    return {
      turn: turn?.state === 'given' ? undefined : turn?.state,
      before: awaited
        .flatMap((id) => records.find(id) ?? [])
        .map(({ id, title, standing }) => {
          return { task: id, title, status: standing?.status ?? 'queued', stuck_behind: standing?.stuck_behind }
        }),
      cancelledAt,
      dismissed,
      holds: this.#parts.holdsOn(task),
      permission: permissions.list().find(({ agent }) => present.includes(agent)),
      launch: launches.at(-1),
      sessions,
      pullRequests: branches.of(changesets).map((one) => branches.viewOf(one)),
      changesets: changesets
        .filter((one) => !outdated.includes(one))
        .map((one) => viewWithOtherSide(one, this.#parts.sessions)),
    }
  }

  #standingOf(task: Task): Standing {
    const work = this.workOf(task)
    const facts = this.#factsOf(task, work)
    const status = statusOf(facts)
    this.#watchOtherSides(task, facts)
    const [session, launch] = [work.sessions.at(-1), work.launches.at(-1)]
    const counted = facts.changesets.filter((one) => one.status !== 'superseded')
    const files = [...counted.flatMap((one) => one.files_changed), ...work.sessions.flatMap((one) => one.unlanded)]
    const usages = work.launches.flatMap(({ usage }) => usage ?? [])
    const standing = {
      changeset: facts.changesets.at(-1)?.changeset,
      ...status,
      why: status.why.slice(0, MAX_WHY_LENGTH),
      actions: actionsOf(facts, status.status),
      agent: session?.agent ?? launch?.agent,
      launch: launch?.launch,
      session: session?.id,
      worktree: session?.worktree?.state === 'present' ? session.worktree.path : undefined,
      files: new Set(files).size,
      commits: counted.flatMap(({ commits = [] }) => commits).slice(-MAX_COMMITS_IN_ROW),
      usage: usages.length > 0 ? usages.reduce(sumUsage) : undefined,
    }
    // With its keys in the order that a stored one is read back in, so that the two compare equal.
    return standingSchema.parse(standing)
  }

  #watchOtherSides({ id }: Task, { changesets }: Facts): void {
    for (const { session } of changesets.flatMap(({ stopped_by = [] }) => stopped_by))
      if (session && this.#parts.sessions.findLive(session))
        this.#stoppedBy.set(session, (this.#stoppedBy.get(session) ?? new Set<string>()).add(id))
  }

  #rowOf(task: Task): TaskRow {
    const { id, title, key, origin, launcher, after, proposedBy, parent, automation, dismissed, createdAt } = task
    return {
      task: id,
      title,
      task_key: key,
      ...(task.standing ?? this.#standingOf(task)),
      origin,
      launcher,
      after,
      proposed_by: proposedBy,
      parent,
      automation,
      dismissed,
      created_at: createdAt,
      updated_at: task.updatedAt ?? createdAt,
    }
  }
}
