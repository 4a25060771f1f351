import { Answering } from '../supervision/attention/answering'
import { AttentionList } from '../supervision/attention/attention-list'
import type { BudgetAccounts } from '../supervision/attention/budget-accounts'
import { Budgets } from '../supervision/attention/budgets'
import { Digests } from '../supervision/attention/digest'
import { Marks } from '../supervision/attention/marks'
import { Notifier } from '../supervision/attention/notifier'
import type { AttentionParts } from '../supervision/attention/parts'
import { Survey } from '../supervision/attention/survey'
import type { Questions } from '../supervision/steering/questions'
import type { Core } from './core'
import type { Parts } from './parts'

type Work = 'coordination' | 'remotes' | 'worktrees' | 'healthRecords' | 'landing' | 'tasks'
type Below = Pick<Parts, Work | 'launches' | 'launchTable' | 'permissions' | 'usage'>

/** Builds the parts that find what needs the operator. Tasks read `questions` and `accounts`, so those are built earlier. */
export function buildAttention(
  core: Core,
  below: Below,
  questions: Questions,
  accounts: BudgetAccounts,
): AttentionParts {
  const parts = { ...core, ...below, ...below.tasks, questions, accounts }
  const answering = new Answering(parts)
  const budgets = new Budgets(parts)
  const survey = new Survey({
    ...parts,
    budgets,
    sessions: below.coordination.sessions,
    changesets: below.landing.changesets,
    worktrees: below.worktrees.records,
  })
  const marks = new Marks(core.store)
  const notifier = new Notifier({ ...core, marks })
  const list = new AttentionList({ ...core, survey, marks, notifier, answering })
  return { list, digests: new Digests(parts), questions, answering, budgets }
}
