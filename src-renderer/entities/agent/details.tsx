import type { SessionView } from '@shared/sessions'
import { Activity, Ban, ChevronDown, CircleDashed, MessageSquare, Square } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostQuery } from '../../api/hooks'
import { type Action, ActionButtons } from '../../ui/actions'
import { useAgentName } from '../../ui/agent-name'
import { StatusBadge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { useCommands } from '../../ui/commands'
import { openDialog } from '../../ui/dialog'
import { plural, visible } from '../../ui/format'
import { Details } from '../../ui/layout'
import { Menu } from '../../ui/menu'
import { EmptyState, Loaded } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { useCallsView } from '../call/call-state'
import { ItemLink } from '../item-link'
import { LaunchCard } from '../launch/launch-card'
import { showView, useSelected } from '../navigation'
import { UsageText, useUsageByAgent } from '../usage/usage'
import { AgentStatus } from './agent-status'
import { EndDialog, MessageDialog } from './dialogs'
import type { RosterEntry } from './roster'
import { SessionTabs } from './session-tabs'

const MOST_SESSIONS = 50

function agentActions({ name, agent }: RosterEntry): Action[] {
  if (!agent || agent.revoked) return []
  return [
    { title: 'Message', icon: MessageSquare, keys: 'm', run: () => openDialog(<MessageDialog to={[name]} />) },
    { title: 'Stop', icon: Square, keys: 'x', run: () => openDialog(<EndDialog kind="stop" name={name} />) },
    { title: 'Revoke', icon: Ban, keys: 'shift+x', run: () => openDialog(<EndDialog kind="revoke" name={name} />) },
  ].map((action) => ({ ...action, acts: true }))
}

function SessionHead({ session, all }: { session: SessionView; all: SessionView[] }): ReactNode {
  const [, select] = useSelected('session')
  const items = all.map((each) => ({
    label: visible(`${each.title} (${each.state})`),
    checked: each.session === session.session,
    run: () => select(each.session),
  }))
  return (
    <div className="row short-row">
      <strong className="truncate">{visible(session.title)}</strong>
      {session.state !== 'active' && <StatusBadge status={session.state} />}
      <span className="grow" />
      {all.length > 1 && (
        <Menu items={items}>
          <Button small variant="ghost">
            {plural(all.length, 'session')}
            <ChevronDown />
          </Button>
        </Menu>
      )}
    </div>
  )
}

interface AgentDetailsProps {
  entry: RosterEntry
  /** Default: the agent's present session. */
  chosen?: SessionView
  onClose: () => void
}

export function AgentDetails({ entry, chosen, onClose }: AgentDetailsProps): ReactNode {
  const { name, agent, launch, seenAt } = entry
  const sessions = useHostQuery('sessions.list', { agent: name, limit: MOST_SESSIONS })
  const shownName = useAgentName(name)
  const usage = useUsageByAgent().get(name)
  const session = chosen ?? entry.session ?? sessions.data?.[0]
  const actions = agentActions(entry)
  const showCalls = (): void => {
    useCallsView.setState({ filter: `agent:${name}`, rawTraffic: false })
    showView('calls')
  }
  useCommands('Agent', [...actions, { title: `Show ${name}’s calls`, icon: Activity, keys: 'c', run: showCalls }])
  const status = <AgentStatus entry={entry} />
  const buttons = <ActionButtons actions={actions} />
  return (
    <Details label="Agent details" title={shownName} after={status} actions={buttons} onClose={onClose}>
      <div className="details-summary">
        {session && <SessionHead session={session} all={sessions.data ?? []} />}
        <p className="faint byline">
          {agent?.client && <span className="truncate">{visible(agent.client)}</span>}
          {launch && <ItemLink kind="terminal" id={launch.launch} text="its terminal" />}
          {agent?.toolsets && <span>only {agent.toolsets.join(', ')}</span>}
          {agent && (
            <button type="button" className="link" onClick={showCalls}>
              {agent.live_calls > 0 ? `${plural(agent.live_calls, 'call')} running` : 'its calls'}
            </button>
          )}
          {seenAt && (
            <span>
              seen <RelativeTime at={seenAt} />
            </span>
          )}
          {!launch && usage && <UsageText usage={usage} />}
        </p>
        {launch && <LaunchCard launch={launch} />}
      </div>
      {session ? (
        <SessionTabs session={session} />
      ) : (
        <Loaded query={sessions}>
          {() => (
            <EmptyState icon={CircleDashed} title={`${name} has begun no task`}>
              Its work appears here when it calls <code>task_start</code>.
            </EmptyState>
          )}
        </Loaded>
      )}
    </Details>
  )
}
