import type { CheckRun, CheckStart } from '@shared/checks'
import { ListOrdered } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { Branches, useBranches } from '../../entities/check/branches'
import { HookHints } from '../../entities/check/hook-hint'
import { RunDetails, RunList } from '../../entities/check/runs'
import { useSelected } from '../../entities/navigation'
import { Badge } from '../../ui/badge'
import { Page, Scroll, Section, Split } from '../../ui/layout'
import { Loaded } from '../../ui/states'
import type { View } from '../view'
import { Waiting } from './waiting'

function Queue(): ReactNode {
  const [selected, select] = useSelected('check')
  const branches = useBranches()
  const { running = [], ended = [] } = useHostQuery('checks.runs', {}).data ?? {}
  const runs: (CheckStart | CheckRun)[] = [...running, ...ended]
  // With nothing chosen, the details follow the newest run.
  const call = selected ?? runs[0]?.call
  const main = (
    <Scroll label="The queue">
      <HookHints />
      <Section title="Waiting">
        <Waiting />
      </Section>
      <Section title="Branches">
        <Loaded query={branches}>{(all) => <Branches branches={all} />}</Loaded>
      </Section>
      {runs.length > 0 && (
        <Section title="Checks">
          <RunList runs={runs} shown={call} onSelect={select} />
        </Section>
      )}
    </Scroll>
  )
  const details = call && (
    <RunDetails
      key={call}
      call={call}
      run={runs.find((run) => run.call === call)}
      onClose={selected === undefined ? undefined : () => select(undefined)}
    />
  )
  return (
    <Page title="Queue">
      <Split id="queue" detailsPercent={45} list={main} details={details} />
    </Page>
  )
}

function RedCount(): ReactNode {
  const count = useBranches().data?.filter((branch) => branch.red).length ?? 0
  return count > 0 && <Badge tone="danger">{count} red</Badge>
}

export const queueView: View = {
  id: 'queue',
  title: 'Queue',
  icon: ListOrdered,
  key: 'q',
  Component: Queue,
  Badge: RedCount,
}
