import { CHECKOUT } from '@shared/events'
import { ListChecks, ShieldQuestion } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { useRoster } from '../../entities/agent/roster'
import { reveal } from '../../entities/navigation'
import { openAllowances } from '../../entities/permission/allowances'
import { usePermissions } from '../../entities/permission/request'
import { NoAgents } from '../../entities/task/no-agents'
import { TotalUsage } from '../../entities/usage/usage'
import { Badge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { APP_GROUPS, useCommands } from '../../ui/commands'
import { formatCount, plural } from '../../ui/format'
import { Page, Scroll } from '../../ui/layout'
import { ErrorNote, Loaded } from '../../ui/states'
import { Activity } from './activity'
import { Glance } from './glance'
import { NeedsYou } from './needs-you'
import './overview.css'
import { Since } from './since'
import { UnderWay } from './under-way'

export function Overview(): ReactNode {
  const { query, roster } = useRoster()
  const attention = useHostQuery('attention.list', {})
  const anyTask = useHostQuery('tasks.list', { limit: 1 }).data
  const allowances = useHostQuery('permissions.rules', {}).data?.length ?? 0
  const unused = attention.data?.length === 0 && anyTask?.length === 0 && roster.every(({ name }) => name === CHECKOUT)
  const toolbar = (
    <>
      <UnderWay />
      <span className="grow" />
      <TotalUsage />
      {allowances > 0 && (
        <Button variant="ghost" icon={ListChecks} onClick={openAllowances}>
          {plural(allowances, 'allowance')}
        </Button>
      )}
    </>
  )
  return (
    <Page title="Overview" toolbar={toolbar}>
      <Loaded query={query}>
        {() =>
          unused ? (
            <NoAgents />
          ) : (
            <Scroll label="Overview">
              <Since />
              {/* A list that could not be fetched again may be out of date, so it cannot say that all is well. */}
              {attention.error && attention.data?.length === 0 ? (
                <ErrorNote error={attention.error} />
              ) : (
                <Loaded query={attention}>{(all) => <NeedsYou all={all} />}</Loaded>
              )}
              <Activity />
              <Glance roster={roster} />
            </Scroll>
          )
        }
      </Loaded>
    </Page>
  )
}

export function AttentionCount(): ReactNode {
  const count = useHostQuery('attention.list', {}).data?.length ?? 0
  return (
    count > 0 && (
      <Badge tone="warn" title="What needs you">
        {formatCount(count)}
      </Badge>
    )
  )
}

export function PermissionCommands(): ReactNode {
  const [oldest] = usePermissions()
  useCommands(APP_GROUPS.swarm, [
    {
      title: 'Open the oldest request for permission',
      icon: ShieldQuestion,
      keys: 'shift+a',
      enabled: oldest !== undefined,
      run: () => oldest && reveal('permission', oldest.permission),
    },
    { title: 'Show what is allowed for the workspace…', icon: ListChecks, run: openAllowances },
  ])
  return null
}
