import { Activity } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../api/hooks'
import { useSelected } from '../shell/navigation'
import type { View } from '../shell/view'
import { StatusBadge } from '../ui/badge'
import { JsonView } from '../ui/code'
import { Details, Page, Scroll, Split } from '../ui/layout'
import { List } from '../ui/list'
import { EmptyState, Loaded } from '../ui/states'

function Calls(): ReactNode {
  const query = useHostQuery('calls.list', {}, { on: ['call'] })
  const [selected, select] = useSelected('call')
  const call = query.data?.calls.find(({ id }) => id === selected)
  return (
    <Page title="Calls">
      <Loaded query={query}>
        {({ calls }) => (
          <Split
            id="calls"
            list={
              <List
                label="Calls"
                items={calls}
                keyOf={({ id }) => id}
                selected={selected}
                onSelect={select}
                empty={<EmptyState icon={Activity} title="No calls yet" />}
              >
                {(row) => (
                  <>
                    <StatusBadge bare status={row.status} />
                    <span className="truncate">{row.summary}</span>
                  </>
                )}
              </List>
            }
            details={
              call && (
                <Details label="Call details" title={call.tool} onClose={() => select(undefined)}>
                  <Scroll label="Call">
                    <JsonView value={call} />
                  </Scroll>
                </Details>
              )
            }
          />
        )}
      </Loaded>
    </Page>
  )
}

export const callsView: View = { id: 'calls', title: 'Calls', icon: Activity, key: 'c', Component: Calls }
