import { type Attention, attentionKindSchema } from '@shared/attention'
import { attempt, Failure } from '@shared/failure'
import { needsOperator, type TaskRow } from '@shared/tasks'
import { JournalSearch } from '../../base/calls/journal-search'
import type { Foundation } from '../../coordination/foundation'
import type { Changeset } from '../../landing/changesets/changeset'
import type { Changesets } from '../../landing/changesets/changesets'
import { viewWithOtherSide } from '../../landing/changesets/other-side'
import type { HealthRecords } from '../../projects/checks/health-records'
import type { WorktreeRecords } from '../../projects/worktrees/records'
import type { LaunchTable } from '../launching/launch-table'
import type { Permissions } from '../steering/permissions'
import type { Questions } from '../steering/questions'
import type { TaskParts } from '../tasks/parts'
import type { BudgetAccounts } from './budget-accounts'
import type { Budgets } from './budgets'
import {
  dayBudgetItem,
  noCostItems,
  redBranchItems,
  remoteItems,
  setUpItem,
  stuckItems,
  unheardItem,
} from './trouble-items'
import { workItems } from './work-items'

export interface SurveyParts
  extends
    Foundation<'workspace' | 'settings' | 'remotes' | 'calls' | 'pause' | 'agents' | 'sessions'>,
    Pick<TaskParts, 'records' | 'board'> {
  changesets: Changesets
  worktrees: WorktreeRecords
  healthRecords: HealthRecords
  launchTable: LaunchTable
  permissions: Permissions
  questions: Questions
  accounts: BudgetAccounts
  budgets: Budgets
}

const KINDS = attentionKindSchema.options

export function byUrgency(a: Attention, b: Attention): number {
  return KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || b.at - a.at
}

/** Finds all that needs the operator. */
export class Survey {
  readonly #search: JournalSearch
  readonly #startedAt = Date.now()

  constructor(private readonly parts: SurveyParts) {
    this.#search = new JournalSearch(parts.calls.journal)
  }

  async items(): Promise<Attention[]> {
    const { agents, healthRecords, worktrees, sessions, budgets, launchTable, settings } = this.parts
    // If its agent has gone, the task says what became of the work.
    const unheard = (await this.#search.unheard()).filter(({ agent }) => !agents.isSignedOut(agent))
    const work = this.#ofWork()
    const daySpent = work.some(({ kind }) => kind === 'day_budget') ? undefined : budgets.daySpent()
    const notSetUp = worktrees
      .present()
      .filter(({ setup, session }) => setup === 'failed' && sessions.findLive(session))
    return [
      ...work,
      ...(daySpent ? [dayBudgetItem(daySpent, budgets.dayCountsFrom())] : []),
      ...noCostItems(launchTable.list(), settings.current().budget),
      ...healthRecords.all().flatMap(redBranchItems),
      ...this.#ofRemotes(),
      ...notSetUp.map((worktree) => setUpItem(worktree, this.#taskOf(worktree.session))),
      ...this.#ofCalls(),
      ...unheard.map(unheardItem),
    ]
  }

  #taskOf(id: string | undefined): TaskRow | undefined {
    const { records, board } = this.parts
    const task = records.ownerOf(id) ?? records.find(id ?? '')
    return task && board.row(task.id)
  }

  #ofWork(): Attention[] {
    const { records, board, sessions, permissions, questions, accounts, launchTable, changesets, worktrees } =
      this.parts
    board.catchUp()
    const waiting = records.all().filter(({ standing, dismissed, after }) => {
      const blocker = standing?.stuck_behind
      // Of every other ending, the operator is told or is the cause.
      if (blocker) return after.includes(blocker) && records.find(blocker)?.standing?.status === 'no_change'
      return standing && (standing.status === 'proposed' || needsOperator({ status: standing.status, dismissed }))
    })
    const isOutdated = (changeset: Changeset): boolean => {
      const task = worktrees.get(changeset.session ?? '')?.restoredAs ? records.ownerOf(changeset.session) : undefined
      return task !== undefined && board.workOf(task).outdated.some(({ id }) => id === changeset.id)
    }
    return workItems({
      tasks: waiting.map(({ id }) => board.row(id)),
      taskOf: (id) => this.#taskOf(id),
      permissions: permissions.list().map((one) => ({ ...one, session: sessions.liveOf(one.agent).at(-1)?.id })),
      questions: questions.open(),
      accounts: accounts.all(),
      launches: launchTable.list(),
      changesets: changesets
        .open()
        .filter((one) => one.outcome.status !== 'queued' && !isOutdated(one))
        .map((one) => viewWithOtherSide(one, sessions)),
    })
  }

  #ofRemotes(): Attention[] {
    const { workspace, remotes } = this.parts
    // The tools that need a broken manifest report it.
    const projects = remotes.inUse ? attempt(() => workspace.listedWithRoot()) : []
    const states = projects instanceof Failure ? [] : projects.flatMap((project) => remotes.freshnessOf(project) ?? [])
    return states.flatMap((state) => remoteItems(state, this.#startedAt))
  }

  /** The host's own work, such as a set-up or a gate, may be quiet for long. It has a deadline of its own. */
  #ofCalls(): Attention[] {
    const { calls, pause } = this.parts
    const watched = calls
      .allLive()
      .filter(({ start, row }) => start.caller && !(pause.paused && row.status === 'waiting'))
    return watched.flatMap(({ row }) => stuckItems(row, Date.now()))
  }
}
