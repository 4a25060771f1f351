import type { Usage } from '@shared/steering'
import { type ReactNode, useMemo } from 'react'
import { useHostQuery } from '../../api/hooks'
import { formatCount, plural } from '../../ui/format'

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' })

function formatCost(usd: number): string {
  return usd > 0 && usd < 0.005 ? 'under $0.01' : dollars.format(usd)
}

function inFull({ input_tokens, output_tokens, cached_tokens, usd }: Usage): string {
  const cached = cached_tokens ? ` (${formatCount(cached_tokens)} cached)` : ''
  const cost = usd === undefined ? 'No cost was reported.' : 'The cost is as the agent program reports it.'
  return `${plural(input_tokens, 'token')} in${cached}, ${formatCount(output_tokens)} out. ${cost}`
}

/** "1.2M tokens, $3.40". There is a cost only where the program has reported one. */
export function UsageText({ usage }: { usage: Usage }): ReactNode {
  const { input_tokens, output_tokens, usd } = usage
  return (
    <span className="number" title={inFull(usage)}>
      {compact.format(input_tokens + output_tokens)} tokens{usd !== undefined && `, ${formatCost(usd)}`}
    </span>
  )
}

/** For a narrow column: the cost, or the tokens where the program reports no cost. */
export function Cost({ usage }: { usage: Usage }): ReactNode {
  const { input_tokens, output_tokens, usd } = usage
  return (
    <span className="number" title={inFull(usage)}>
      {usd === undefined ? `${compact.format(input_tokens + output_tokens)} tokens` : formatCost(usd)}
    </span>
  )
}

export function useUsageByAgent(): ReadonlyMap<string, Usage> {
  const agents = useHostQuery('usage.list', {}).data?.agents
  return useMemo(() => new Map(agents?.map(({ agent, usage }) => [agent, usage])), [agents])
}

/** Says so when the cost is that of only some agents. */
export function TotalUsage(): ReactNode {
  const { data } = useHostQuery('usage.list', {})
  if (!data?.agents.length) return null
  const priced = data.agents.filter(({ usage }) => usage.usd !== undefined).length
  return (
    <span className="faint truncate">
      In all <UsageText usage={data.total} />
      {priced > 0 && priced < data.agents.length && ` (the cost of ${priced} of ${data.agents.length} agents)`}
    </span>
  )
}
