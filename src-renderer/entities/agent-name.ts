import { useHostQuery } from '../api/hooks'
import { visible } from '../ui/format'

/** What to call an agent. An automation's agent bears its id, which says nothing to a person. */
export function useAgentName(agent: string): string {
  const automations = useHostQuery('automations.list', {}).data?.automations
  return visible(automations?.find(({ automationId }) => automationId === agent)?.title ?? agent)
}
