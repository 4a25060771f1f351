import { z } from 'zod'
import type { OutputOf } from '@shared/api'
import { type Usage, usageSchema } from '@shared/steering'
import type { Store } from '../../base/store/database'
import type { EventLog } from '../../base/store/event-log'
import { jsonColumn } from '../../base/store/json-column'

const KEPT_RUNS = 5000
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

/** The tokens and cost that agent programs have reported, by run: a launch, or a conversation that the user started. */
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
      const sql =
        'INSERT INTO agent_usage (run, agent, data) VALUES (?, ?, ?) ON CONFLICT (run) DO UPDATE SET data = excluded.data'
      this.#store.run(sql, run, agent, JSON.stringify(usage))
      this.#store.run('DELETE FROM agent_usage WHERE rowid <= (SELECT max(rowid) FROM agent_usage) - ?', KEPT_RUNS)
      this.#events.append({ actor: agent }, 'usage.changed', { agent })
    })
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
}
