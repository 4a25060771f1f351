import type { McpServerView } from '@shared/launches'
import { type ReactNode, use } from 'react'
import { useHostCommand, useHostQuery } from '../../api/hooks'
import { ActionButtons } from '../../ui/actions'
import { StatusBadge } from '../../ui/badge'
import { Button } from '../../ui/button'
import { CodeBlock } from '../../ui/code'
import { CloseDialog, Dialog, openDialog } from '../../ui/dialog'
import { plural, visible } from '../../ui/format'
import { Section } from '../../ui/layout'
import { Callout, ErrorNote } from '../../ui/states'

const TRUST = {
  trusted: { tone: 'ok', label: 'Trusted' },
  changed: { tone: 'warn', label: 'Changed since you trusted it' },
  untrusted: { tone: 'neutral', label: 'Not trusted' },
} as const

export function openMcpServers(): void {
  openDialog(<Servers />)
}

function Server({ view: { server, definition, hash, trust } }: { view: McpServerView }): ReactNode {
  const grant = useHostCommand('mcp_servers.trust')
  const withdraw = useHostCommand('mcp_servers.distrust')
  const trusted = trust === 'trusted'
  const label = trusted ? 'Withdraw trust' : 'Trust'
  const actions = (
    <>
      <StatusBadge bare status={trust} {...TRUST[trust]} />
      <Button
        small
        acts
        aria-label={`${label}: ${server}`}
        onClick={() => (trusted ? withdraw.mutate({ server }) : grant.mutate({ server, hash }))}
      >
        {label}
      </Button>
    </>
  )
  return (
    <Section title={visible(server)} actions={actions}>
      <CodeBlock json text={definition} />
    </Section>
  )
}

function Servers(): ReactNode {
  const { data, error } = useHostQuery('mcp_servers.list', {})
  return (
    <Dialog
      wide
      title="The workspace's MCP servers"
      description="These are in .mcp.json. An agent that starts here is handed only those that you trust, as they are now. A server's command runs as you."
      footer={<Button onClick={use(CloseDialog)}>Done</Button>}
    >
      {error && <ErrorNote error={error} />}
      {data?.length === 0 && <p className="faint">There are none.</p>}
      {data?.map((view) => (
        <Server key={view.server} view={view} />
      ))}
    </Dialog>
  )
}

/** Says, before a launch, which servers its agent will go without. */
export function WithheldServers(): ReactNode {
  const { data = [], error } = useHostQuery('mcp_servers.list', {})
  const withheld = data.filter(({ server, trust }) => trust !== 'trusted' && server !== 'swarmdeck').length
  if (!error && withheld === 0) return null
  const review = <ActionButtons small actions={[{ title: 'Review', run: openMcpServers }]} />
  return (
    <Callout action={review}>
      {error?.message ?? `It goes without ${plural(withheld, 'MCP server')} of .mcp.json that you have not trusted.`}
    </Callout>
  )
}
