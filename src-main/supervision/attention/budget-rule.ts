import type { Usage } from '@shared/steering'
import type { SettingsValues } from '../../base/workspace/settings-file'

type Limits = SettingsValues['budget']

export interface Spent {
  usd: number
  tokens: number
}

export const NOTHING_SPENT: Spent = { usd: 0, tokens: 0 }

export function spentIn(usage: Usage | undefined): Spent {
  return usage ? { usd: usage.usd ?? 0, tokens: usage.input_tokens + usage.output_tokens } : NOTHING_SPENT
}

const dollars = (usd: number): string =>
  `$${usd.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 4 })}`
const tokens = (count: number): string => `${count.toLocaleString('en')} tokens`

/** `from` is what had been spent when the budget was last granted. */
function overrun(spent: number, from: number, limit: number | undefined, shown: typeof dollars): string | undefined {
  if (limit === undefined || spent <= from + limit) return undefined
  return `${shown(spent)}, past its budget of ${shown(from + limit)}.`
}

/** A sentence, if a task is past one of its budgets. */
export function taskOverrun(spent: Spent, from: Spent, limits: Limits): string | undefined {
  const over =
    overrun(spent.usd, from.usd, limits.usd_per_task, dollars) ??
    overrun(spent.tokens, from.tokens, limits.tokens_per_task, tokens)
  return over && `The task has used ${over}`
}

export function dayOverrun(spent: Spent, from: Spent, limits: Limits): string | undefined {
  const over = overrun(spent.usd, from.usd, limits.usd_per_day, dollars)
  return over && `Today’s work has cost ${over}`
}

/** By the host's own clock and time zone. */
export function startOfDay(now: number): number {
  return new Date(now).setHours(0, 0, 0, 0)
}
