import type { ReactNode } from 'react'
import { useHostQuery } from '../api/hooks'
import { visible } from '../ui/format'

const AUTOMATION_ID = /\bauto_\w{12}\b/g

/** An agent's name, or a sentence that has one. An automation's agent bears an id, for which this puts the title. */
export function useAgentName(text: string): string {
  const enabled = text.search(AUTOMATION_ID) >= 0
  const automations = useHostQuery('automations.list', {}, { enabled }).data?.automations
  const titleOf = (id: string): string => automations?.find(({ automationId }) => automationId === id)?.title ?? id
  return visible(text.replace(AUTOMATION_ID, titleOf))
}

function Titled({ text }: { text: string }): ReactNode {
  return useAgentName(text)
}

/** The same for the rows of a busy list, where few are worth a query. */
export function Named({ text }: { text: string }): ReactNode {
  return text.search(AUTOMATION_ID) >= 0 ? <Titled text={text} /> : visible(text)
}
