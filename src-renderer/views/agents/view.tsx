import { firstAndRest } from '@shared/sentences'
import type { Usage } from '@shared/steering'
import { MessageSquare, SearchX } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useHostQuery } from '../../api/hooks'
import { AgentStatus } from '../../entities/agent/agent-status'
import { AgentDetails } from '../../entities/agent/details'
import { MessageDialog } from '../../entities/agent/dialogs'
import { isLiveSession, type RosterEntry, useRoster, workOf } from '../../entities/agent/roster'
import { useSelected } from '../../entities/navigation'
import { pathsOf } from '../../entities/session/work'
import { diskUse, useWorktrees, WorktreeList } from '../../entities/session/worktrees'
import { NoAgents } from '../../entities/task/no-agents'
import { TotalUsage, UsageText, useUsageByAgent } from '../../entities/usage/usage'
import { useAgentName } from '../../ui/agent-name'
import { stateLabel } from '../../ui/badge'
import { Button } from '../../ui/button'
import { useCommands } from '../../ui/commands'
import { openDialog } from '../../ui/dialog'
import { Segmented } from '../../ui/fields'
import { FilterField, useMatcher } from '../../ui/filter-field'
import { formatCount, plural, visible } from '../../ui/format'
import { Details, Page, Split } from '../../ui/layout'
import { List } from '../../ui/list'
import { EmptyState, ErrorState, Loaded } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import './agents.css'

/** Whom this host shares sessions with, if it does. */
function SharingLine(): ReactNode {
  const { machine, address, others = [] } = useHostQuery('machines.state', {}).data ?? {}
  if (machine === undefined) return null
  const names = others.map((other) => `${other.machine} (${plural(other.sessions, 'session')})`).join(', ')
  return (
    <span className="truncate" title={`Through ${address}`}>
      This is {machine}, {names ? `sharing with ${names}` : 'and no other machine is at work'}
    </span>
  )
}

const LISTS = { agents: 'By name', worktrees: 'By worktree' }

const HEADER = (
  <>
    <span>Agent</span>
    <span>State</span>
    <span>Task</span>
    <span className="agents-wide">Paths</span>
    <span className="agents-wide agents-usage number">Used</span>
    <span className="agents-wide number">Seen</span>
  </>
)

function Row({ entry, usage }: { entry: RosterEntry; usage?: Usage }): ReactNode {
  const { name, session, seenAt } = entry
  const shownName = useAgentName(name.replace(/@.*/, ''))
  const live = session && isLiveSession(session)
  return (
    <>
      <strong className="truncate" title={session?.machine && `On the machine ${session.machine}`}>
        {shownName}
        {session?.machine && <span className="faint">@{session.machine}</span>}
      </strong>
      <AgentStatus bare entry={entry} />
      <span className={`truncate ${live ? '' : 'faint'}`}>{visible(workOf(entry))}</span>
      <span className="agents-wide faint truncate">{live && visible(firstAndRest(pathsOf(session)))}</span>
      <span className="agents-wide agents-usage faint number">{usage && <UsageText usage={usage} />}</span>
      <span className="agents-wide faint number">{seenAt && <RelativeTime at={seenAt} />}</span>
    </>
  )
}

export function Agents(): ReactNode {
  const [selectedAgent, select] = useSelected('agent')
  const [sessionId = ''] = useSelected('session')
  const [list, setList] = useState<keyof typeof LISTS>('agents')
  const [filter, setFilter] = useState('')
  const [marked, setMarked] = useState<ReadonlySet<string>>(new Set())
  const { query, roster } = useRoster()
  const usage = useUsageByAgent()
  const worktrees = useWorktrees().data
  const chosen = useHostQuery('sessions.get', { session: sessionId }, { enabled: sessionId !== '' })
  const name = chosen.data?.agent ?? selectedAgent
  const close = (): void => select(undefined)

  const matches = useMatcher(filter)
  const shown = roster.filter(({ name, state, session }) =>
    matches([
      name,
      state,
      stateLabel(state),
      session?.title,
      session?.task_key,
      ...(session && filter ? pathsOf(session) : []),
    ]),
  )
  const to = shown
    .filter((entry) => entry.agent?.revoked === false && (marked.size === 0 || marked.has(entry.name)))
    .map((entry) => entry.name)
  const message = {
    title: marked.size > 0 || filter ? `Message ${plural(to.length, 'agent')}` : 'Message all',
    run: () => openDialog(<MessageDialog to={to} />),
  }
  useCommands('Agents', [{ ...message, icon: MessageSquare, keys: 'shift+m', acts: true, enabled: to.length > 0 }])

  const toolbar = (
    <>
      <Segmented label="What to list" value={list} options={LISTS} onChange={setList} />
      <span className="grow" />
      <FilterField view="Agents" placeholder="Name, state, task or path" value={filter} onChange={setFilter} />
      <Button acts icon={MessageSquare} disabled={to.length === 0} onClick={message.run}>
        {message.title}
      </Button>
    </>
  )
  const footer = (
    <>
      <span>
        {filter && `${formatCount(shown.length)} of `}
        {plural(roster.length, 'agent')}, {formatCount(shown.filter(({ state }) => state === 'working').length)} working
      </span>
      <TotalUsage />
      <SharingLine />
      <span>{diskUse(worktrees ?? [])}</span>
    </>
  )
  const shared = roster.some(({ session }) => session?.machine)
  const agents = (
    <List
      label="Agents"
      className={`agents-list ${shared ? 'agents-shared' : ''} ${usage.size > 0 ? 'agents-metered' : ''}`}
      items={shown}
      keyOf={(entry) => entry.name}
      columns="var(--columns)"
      header={HEADER}
      selected={name}
      onSelect={select}
      marked={marked}
      onMark={setMarked}
      empty={filter ? <EmptyState icon={SearchX} title="No agent matches" /> : <NoAgents />}
    >
      {(entry) => <Row entry={entry} usage={usage.get(entry.name)} />}
    </List>
  )
  const details = name ? (
    <AgentDetails
      entry={roster.find((entry) => entry.name === name) ?? { name, state: 'gone' }}
      chosen={chosen.data}
      onClose={close}
    />
  ) : (
    chosen.error && (
      <Details label="Agent details" title="Session" onClose={close}>
        <ErrorState error={chosen.error} />
      </Details>
    )
  )
  return (
    <Page title="Agents" toolbar={toolbar} footer={footer}>
      <Loaded query={query}>
        {() => (
          <Split
            id="agents"
            detailsPercent={56}
            list={list === 'agents' ? agents : <WorktreeList filter={filter} />}
            details={details}
          />
        )}
      </Loaded>
    </Page>
  )
}
