import type { AutomationView } from '@shared/automations'
import { useAutomations } from '../../ui/agent-name'

/** The automation that a dialog was opened on, as it is now. A run, an agent or another window may have changed it. */
export function usePresent(opened: AutomationView | undefined): AutomationView | undefined {
  return useAutomations()?.find(({ automationId }) => automationId === opened?.automationId)
}
