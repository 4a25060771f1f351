import { CHECKOUT } from '@shared/events'
import { ListChecks, ShieldQuestion } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { NoAgents } from '../../entities/agent/no-agents'
import { useRoster } from '../../entities/agent/roster'
import { reveal } from '../../entities/navigation'
import { openAllowances } from '../../entities/permission/allowances'
import { usePermissions } from '../../entities/permission/request'
import { TotalUsage } from '../../entities/usage/usage'
import { Badge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { APP_GROUPS, useCommands } from '../../ui/commands'
import { plural } from '../../ui/format'
import { Page, Scroll } from '../../ui/layout'
import { Loaded } from '../../ui/states'
import { Activity } from './activity'
import { useAttention } from './attention'
import { Glance } from './glance'
import { NeedsYou } from './needs-you'
import './overview.css'

export function Overview(): ReactNode {
  const { query, roster } = useRoster()
  const requests = usePermissions()
  const attention = useAttention()
  const allowances = useHostQuery('permissions.rules', {}).data?.length ?? 0
  const unused = attention.length === 0 && roster.every(({ name }) => name === CHECKOUT)
  const toolbar = (
    <>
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
              <NeedsYou requests={requests} items={attention} />
              <Activity />
              <Glance roster={roster} />
            </Scroll>
          )
        }
      </Loaded>
    </Page>
  )
}

export function RequestCount(): ReactNode {
  const count = usePermissions().length
  return (
    count > 0 && (
      <Badge tone="warn" title="Requests for permission">
        {count}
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
