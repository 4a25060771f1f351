import { z } from 'zod'
import type { OutputOf } from '@shared/api'
import { type Usage, usageSchema } from '@shared/steering'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { dataRow, jsonColumn } from '../../base/store/json-column'

const KEPT_RUNS = 5000
// One for each report: more than a day of twenty agents that each report every four seconds.
const KEPT_TOTALS = 500_000
export const NO_USAGE: Usage = { input_tokens: 0, output_tokens: 0 }

const usageRow = z.object({ agent: z.string(), data: jsonColumn(usageSchema) })

/** What neither side reports stays unknown. */
export function sumUsage(a: Usage, b: Usage): Usage {
  const ifReported = (x?: number, y?: number): number | undefined => (x === undefined ? y : x + (y ?? 0))
  return {
    input_tokens: a.input_tokens + b.input_tokens,
    output_tokens: a.output_tokens + b.output_tokens,
    cached_tokens: ifReported(a.cached_tokens, b.cached_tokens),
    usd: ifReported(a.usd, b.usd),
  }
}

function difference(later: Usage, earlier: Usage): Usage {
  const ifReported = (x?: number, y = 0): number | undefined => (x === undefined ? undefined : x - y)
  return {
    input_tokens: later.input_tokens - earlier.input_tokens,
    output_tokens: later.output_tokens - earlier.output_tokens,
    cached_tokens: ifReported(later.cached_tokens, earlier.cached_tokens),
    usd: ifReported(later.usd, earlier.usd),
  }
}

/** The tokens and cost that agent programs have reported, by run: a launch, or a program that the user started. */
export class UsageBook {
  readonly #store: Store
  readonly #events: EventLog

  constructor(store: Store, events: EventLog) {
    this.#store = store
    this.#events = events
  }

  of(run: string): Usage | undefined {
    return this.#store.get(usageRow, 'SELECT agent, data FROM agent_usage WHERE run = ?', run)?.data
  }

  set(run: string, agent: string, usage: Usage): void {
    this.#store.transaction(() => {
      this.#addToTotal(difference(usage, this.of(run) ?? NO_USAGE))
      const sql =
        'INSERT INTO agent_usage (run, agent, data) VALUES (?, ?, ?) ON CONFLICT (run) DO UPDATE SET data = excluded.data'
      this.#store.run(sql, run, agent, JSON.stringify(usage))
      this.#store.run('DELETE FROM agent_usage WHERE rowid <= (SELECT max(rowid) FROM agent_usage) - ?', KEPT_RUNS)
      this.#events.append({ actor: agent }, 'usage.changed', { agent })
    })
  }

  /** All that was reported after a moment. */
  since(time: number): Usage {
    const before = this.#total('WHERE at <= ? ORDER BY at DESC, rowid DESC', time) ?? this.#total('ORDER BY rowid')
    return before ? difference(this.#total('ORDER BY rowid DESC') ?? before, before) : NO_USAGE
  }

  list(): OutputOf<'usage.list'> {
    const byAgent = new Map<string, Usage>()
    for (const { agent, data } of this.#store.all(usageRow, 'SELECT agent, data FROM agent_usage ORDER BY rowid'))
      byAgent.set(agent, sumUsage(byAgent.get(agent) ?? NO_USAGE, data))
    return {
      total: [...byAgent.values()].reduce(sumUsage, NO_USAGE),
      agents: [...byAgent].map(([agent, usage]) => ({ agent, usage })),
    }
  }

  #total(clauses: string, ...values: number[]): Usage | undefined {
    return this.#store.get(dataRow(usageSchema), `SELECT data FROM usage_totals ${clauses} LIMIT 1`, ...values)
  }

  #addToTotal(more: Usage): void {
    const total = sumUsage(this.#total('ORDER BY rowid DESC') ?? NO_USAGE, more)
    this.#store.run('INSERT INTO usage_totals VALUES (?, ?)', Date.now(), JSON.stringify(total))
    this.#store.run('DELETE FROM usage_totals WHERE rowid <= (SELECT max(rowid) FROM usage_totals) - ?', KEPT_TOTALS)
  }
}
