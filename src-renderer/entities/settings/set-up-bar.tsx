import { Settings, Wrench } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { useHostQuery } from '../../api/hooks'
import { APP_GROUPS, useCommands } from '../../ui/commands'
import { Bar } from '../../ui/states'
import { editSettings } from './editor'

/** The settings files that the operator has chosen to do without. */
const useDeclined = create<Record<string, true>>()(persist(() => ({}), { name: 'swarmdeck.set-up-declined' }))

/** Offers settings to a workspace that has none, if a set-up or a gate can be proposed for it. */
export function SetUpBar(): ReactNode {
  const { data: settings } = useHostQuery('settings.state', {})
  const declined = useDeclined()
  const isWanted = settings?.trusted === true && settings.text === undefined && !declined[settings.file]
  const { data: proposal } = useHostQuery('settings.propose', {}, { enabled: isWanted, still: true })
  useCommands(APP_GROUPS.swarm, [{ title: 'Edit the settings…', icon: Settings, acts: true, run: editSettings }])
  if (!isWanted || !proposal?.runs_commands) return null
  return (
    <Bar
      tone="info"
      icon={Wrench}
      actions={[{ title: 'Set up…', run: editSettings }]}
      onClose={() => useDeclined.setState({ [settings.file]: true })}
    >
      <strong>This workspace is not set up.</strong> Worktrees get no dependencies, and no test runs before a land.
    </Bar>
  )
}
