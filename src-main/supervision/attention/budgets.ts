import { BY_HOST, type Cause } from '@shared/events'
import { Failure } from '@shared/failure'
import type { TaskRow } from '@shared/tasks'
import { Turns } from '../../base/async/turns'
import type { Foundation } from '../../coordination/foundation'
import type { LaunchTable } from '../launching/launch-table'
import type { Launches } from '../launching/launches'
import type { UsageBook } from '../steering/usage-book'
import type { TaskParts } from '../tasks/parts'
import type { Account, BudgetAccounts } from './budget-accounts'
import { dayOverrun, NOTHING_SPENT, type Spent, spentIn, startOfDay, taskOverrun } from './budget-rule'

const DAY = 'day'

interface BudgetParts
  extends Foundation<'store' | 'events' | 'log' | 'settings'>, Pick<TaskParts, 'records' | 'board' | 'queue'> {
  accounts: BudgetAccounts
  usage: UsageBook
  launches: Launches
  launchTable: LaunchTable
}

/** Halts the agents of a task, or a day, that is past its budget, and lets them go on when there is more. */
export class Budgets {
  readonly #turns = new Turns()
  #wasDaySpent = true

  constructor(private readonly parts: BudgetParts) {
    parts.board.changed.listen((row) => this.#follow(row))
  }

  /** A sentence, while no agent may start. */
  daySpent(): string | undefined {
    const { settings, accounts } = this.parts
    const limits = settings.current().budget
    if (limits.usd_per_day === undefined) return undefined
    const { grant } = accounts.of(DAY)
    return dayOverrun(this.#spentToday(), grant && grant.at >= startOfDay(Date.now()) ? grant : NOTHING_SPENT, limits)
  }

  /** Midnight, or when the day's budget was last granted. */
  dayCountsFrom(): number {
    return Math.max(startOfDay(Date.now()), this.parts.accounts.of(DAY).grant?.at ?? 0)
  }

  /** Call about twice a second. */
  look(): Promise<void> {
    return this.#turns.run('', async () => {
      const { launchTable, launches, accounts, records } = this.parts
      for (const { launch, state, task_id: task } of launchTable.list()) {
        const live = launches.live(launch)
        if (task === undefined || !live?.running) continue
        if (!live.done) this.#haltIfSpent(task, launch)
        // Its session is over, so nothing is to go on later. It only must not spend more.
        else if (state === 'working' && this.#haltFor(task)) launches.halt(launch)
      }
      for (const { id, halt } of accounts.all()) {
        if (id !== DAY && !records.find(id)) accounts.forget(id)
        else if (halt) await this.#goOnIfAllowed(id, halt)
      }
      const isDaySpent = this.daySpent() !== undefined
      if (this.#wasDaySpent && !isDaySpent) launches.advance()
      this.#wasDaySpent = isDaySpent
    })
  }

  /** Grants a task, or without one the day, its budget once more. */
  async extend(name: string | undefined, cause: Cause): Promise<void> {
    const row = name === undefined ? undefined : this.parts.board.row(name)
    if (!(row ? this.#taskSpent(row) : this.daySpent())) {
      const hint = row && this.daySpent() ? 'The day is past its budget. Extend that, by naming no task.' : undefined
      throw new Failure('within_budget', `${row ? `“${row.title}”` : 'The day'} is not past its budget.`, { hint })
    }
    this.#grant(row, cause)
    await this.look()
  }

  #spentToday(): Spent {
    return spentIn(this.parts.usage.since(startOfDay(Date.now())))
  }

  #taskSpent({ task, usage }: TaskRow): string | undefined {
    const { accounts, settings } = this.parts
    return taskOverrun(spentIn(usage), accounts.of(task).grant ?? NOTHING_SPENT, settings.current().budget)
  }

  #haltFor(task: string): Account['halt'] {
    const own = this.#taskSpent(this.parts.board.row(task))
    const why = own ?? this.daySpent()
    return why === undefined ? undefined : { at: Date.now(), by: own ? 'task' : 'day', why }
  }

  #haltIfSpent(task: string, launch: string): void {
    const halt = this.parts.accounts.of(task).halt ? undefined : this.#haltFor(task)
    if (!halt) return
    this.#record(task, halt)
    this.parts.launches.halt(launch)
  }

  #record(task: string, halt: NonNullable<Account['halt']>): void {
    const { store, accounts, events } = this.parts
    store.transaction(() => {
      accounts.change(task, { halt })
      events.append(BY_HOST, 'budget.spent', { task, text: halt.why })
    })
  }

  async #goOnIfAllowed(task: string, before: NonNullable<Account['halt']>): Promise<void> {
    const { board, queue, launches, accounts, log } = this.parts
    const { launch = '', actions } = board.row(task)
    const halt = this.#haltFor(task)
    if (halt && halt.by !== before.by) this.#record(task, halt)
    if (halt || launches.live(launch)) return
    try {
      if (actions.includes('continue')) await queue.continue(task, {}, BY_HOST)
    } catch (error) {
      log.error(`The task ${task} could not go on after its budget was extended.`, error)
    }
    accounts.change(task, { halt: undefined })
    board.touch(task)
  }

  /** Only the operator continues a halted task, and that grants its budget once more. */
  #follow(row: TaskRow): void {
    const { accounts, records, board } = this.parts
    const isContinued = records.get(row.task).turn !== undefined
    if (!accounts.of(row.task).halt || !(isContinued || row.status === 'landed' || row.status === 'cancelled')) return
    if (isContinued && this.#taskSpent(row)) this.#grant(row, BY_HOST)
    accounts.change(row.task, { halt: undefined })
    board.touch(row.task)
  }

  #grant(row: TaskRow | undefined, cause: Cause): void {
    const { store, accounts, events } = this.parts
    const grant = { at: Date.now(), ...(row ? spentIn(row.usage) : this.#spentToday()) }
    store.transaction(() => {
      accounts.change(row?.task ?? DAY, { grant })
      events.append(cause, 'budget.extended', { task: row?.task, text: row?.title ?? 'The day' })
    })
  }
}
