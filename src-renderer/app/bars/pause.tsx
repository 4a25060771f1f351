import { CirclePause, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostCommand, useHostQuery } from '../../api/hooks'
import { Bar } from '../../ui/states'

export const PAUSE_KEYS = 'mod+shift+p'

export function usePause(): { paused: boolean; label: string; toggle: () => void } {
  const paused = useHostQuery('pause.get', {}).data?.paused ?? false
  const { mutate } = useHostCommand('pause.set')
  return { paused, label: paused ? 'Resume everything' : 'Pause everything', toggle: () => mutate({ paused: !paused }) }
}

export function PauseBar(): ReactNode {
  const { paused, toggle } = usePause()
  if (!paused) return null
  return (
    <Bar tone="warn" icon={CirclePause} actions={[{ title: 'Resume', icon: Play, acts: true, run: toggle }]}>
      <strong>Everything is paused.</strong> Lands, and new commands and writes, wait until you resume.
    </Bar>
  )
}
