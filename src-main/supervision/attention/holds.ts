import type { Questions } from '../steering/questions'
import type { Hold } from '../tasks/status'
import type { Task } from '../tasks/task'
import type { BudgetAccounts } from './budget-accounts'

/** The questions and the budget that keep a task waiting for the operator. */
export function holdsOn({ id: task, turn }: Task, questions: Questions, accounts: BudgetAccounts): Hold[] {
  // The operator has chosen to let it go on.
  if (turn) return []
  const asked = questions.openOn(task).map(({ agent, text, asked_at }): Hold => {
    return { need: 'question', why: `${agent} asks: ${text}`, at: asked_at }
  })
  const { halt } = accounts.of(task)
  return halt ? [...asked, { need: 'budget', why: `${halt.why} Its work is kept.`, at: halt.at }] : asked
}
