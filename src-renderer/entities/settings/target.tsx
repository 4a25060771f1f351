import type { TargetView } from '@shared/api/settings'
import { firstAndRest } from '@shared/sentences'
import { GitBranch } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCanAct } from '../../api/connection'
import { useHostCommand, useHostQuery } from '../../api/hooks'
import { visible } from '../../ui/format'
import { Bar } from '../../ui/states'
import { editSettings } from './editor'

const NO_BRANCH = 'no branch'

function sentenceOf({ project, branch = NO_BRANCH, before }: TargetView): string {
  const where = project === '.' ? '' : ` in ${project}`
  return visible(`Lands${where} go to ${branch}.${before === undefined ? '' : ` Last time they went to ${before}.`}`)
}

/** The branch that lands go to, for the sidebar. */
export function TargetItem(): ReactNode {
  const { data: targets = [] } = useHostQuery('targets.list', {})
  const canAct = useCanAct()
  if (targets.length === 0) return null
  const branches = [...new Set(targets.map(({ branch = NO_BRANCH }) => branch))]
  return (
    <button
      type="button"
      className="sidebar-item"
      title={`${targets.map(sentenceOf).join('\n')}\nClick to edit the settings.`}
      disabled={!canAct}
      onClick={editSettings}
    >
      <GitBranch />
      <span className="truncate">
        Lands on <strong>{visible(firstAndRest(branches))}</strong>
      </span>
    </button>
  )
}

export function TargetChangedBar(): ReactNode {
  const { data: targets = [], refetch } = useHostQuery('targets.list', {})
  const seen = useHostCommand('targets.seen')
  const [first, ...rest] = targets.filter(({ before }) => before !== undefined)
  if (!first) return null
  const actions = [
    { title: 'Settings…', run: editSettings },
    { title: 'That is right', run: () => seen.mutate({}, { onSuccess: () => void refetch() }) },
  ]
  return (
    <Bar tone="warn" icon={GitBranch} actions={actions}>
      <strong>{sentenceOf(first)}</strong>{' '}
      {rest.length > 0 && `The branch also differs in ${visible(firstAndRest(rest.map(({ project }) => project)))}. `}
      The setting <code>target</code> decides, or else the checkout when the host starts.
    </Bar>
  )
}
