import { CHECKOUT } from '@shared/events'
import { LayoutDashboard } from 'lucide-react'
import type { ReactNode } from 'react'
import { NoAgents } from '../../entities/agent/no-agents'
import { useRoster } from '../../entities/agent/roster'
import { Page, Scroll } from '../../ui/layout'
import { Loaded } from '../../ui/states'
import type { View } from '../view'
import { Activity } from './activity'
import { useAttention } from './attention'
import { Glance } from './glance'
import { NeedsYou } from './needs-you'
import './overview.css'

function Overview(): ReactNode {
  const { query, roster } = useRoster()
  const attention = useAttention()
  const unused = attention.length === 0 && roster.every(({ name }) => name === CHECKOUT)
  return (
    <Page title="Overview">
      <Loaded query={query}>
        {() =>
          unused ? (
            <NoAgents />
          ) : (
            <Scroll label="Overview">
              <NeedsYou items={attention} />
              <Activity />
              <Glance roster={roster} />
            </Scroll>
          )
        }
      </Loaded>
    </Page>
  )
}

export const overviewView: View = {
  id: 'overview',
  title: 'Overview',
  icon: LayoutDashboard,
  key: 'o',
  Component: Overview,
}
