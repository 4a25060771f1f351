import { firstAndRest } from '@shared/sentences'
import { Info } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { useHostQuery } from '../../api/hooks'
import { visible } from '../../ui/format'
import { Bar, Callout } from '../../ui/states'

/** The hint that was last dismissed in each workspace. */
const useDismissed = create<Record<string, string>>()(persist(() => ({}), { name: 'swarmdeck.hook-hint' }))

function useHint(): { text: string; isDismissed: boolean; dismiss: () => void } | undefined {
  const found = useHostQuery('checks.hooks', {}).data ?? []
  const root = useHostQuery('host.info', {}).data?.root
  const dismissed = useDismissed()
  if (found.length === 0 || root === undefined) return undefined
  const where = firstAndRest(found.map(({ project }) => (project === '.' ? 'this repository' : project)))
  const hooks = [...new Set(found.flatMap((one) => one.hooks))].join(', ')
  const text = visible(
    `Commit hooks do not run on lands, so agents’ work skips ${hooks} in ${where}. To check it, add a gate to swarmdeck.yaml.`,
  )
  return { text, isDismissed: dismissed[root] === text, dismiss: () => void useDismissed.setState({ [root]: text }) }
}

export function HookHintBar(): ReactNode {
  const hint = useHint()
  if (!hint || hint.isDismissed) return null
  return (
    <Bar tone="info" icon={Info} actions={[{ title: 'Dismiss', run: hint.dismiss }]}>
      {hint.text}
    </Bar>
  )
}

/** Once it is dismissed, the hint stays in the Queue view alone. */
export function HookHints(): ReactNode {
  const hint = useHint()
  return (
    hint?.isDismissed && (
      <Callout tone="info" icon={Info}>
        {hint.text}
      </Callout>
    )
  )
}
