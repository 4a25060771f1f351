import type { AutomationView } from '@shared/automations'
import { filterWords } from '@shared/call-filter'

/** The list shows an automation's agent by its title, and the journal knows it by its id. So `agent:` gets both. */
export function withAutomationIds(filter: string, automations: readonly AutomationView[]): string {
  return filterWords(filter).reduceRight((text, { key, values, start }) => {
    if (key !== 'agent') return text
    const wanted = values.map((value) => value.toLowerCase())
    const named = automations.filter(({ title }) => wanted.includes(title.toLowerCase()))
    const at = text.indexOf(':', start) + 1
    return text.slice(0, at) + named.map(({ automationId }) => `${automationId},`).join('') + text.slice(at)
  }, filter)
}
