import type { AutomationView } from '@shared/automations'
import { type ReactNode, useCallback } from 'react'
import { useHostQuery } from '../api/hooks'
import { visible } from './format'

const AUTOMATION_ID = /\bauto_\w{12}\b/g

export function useAutomations(enabled = true): AutomationView[] | undefined {
  return useHostQuery('automations.list', {}, { enabled }).data?.automations
}

/** An automation's agent bears an id. The function puts the automation's title for each such id in a text. */
export function useNaming(enabled = true): (text: string) => string {
  const automations = useAutomations(enabled)
  return useCallback(
    (text) => text.replace(AUTOMATION_ID, (id) => automations?.find((one) => one.automationId === id)?.title ?? id),
    [automations],
  )
}

/** An agent's name, or a sentence that has one, as the operator reads it. */
export function useAgentName(text: string): string {
  return visible(useNaming(text.search(AUTOMATION_ID) >= 0)(text))
}

function Titled({ text }: { text: string }): ReactNode {
  return useAgentName(text)
}

/** The same as an element, which costs no query unless it needs one. What is not a string is shown as it is. */
export function Named({ text }: { text: ReactNode }): ReactNode {
  if (typeof text !== 'string') return text
  return text.search(AUTOMATION_ID) >= 0 ? <Titled text={text} /> : visible(text)
}
