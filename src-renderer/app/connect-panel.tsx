import type { OutputOf } from '@shared/api'
import type { HostInfo } from '@shared/api/host'
import type { ClientSetup } from '@shared/launches'
import { Fragment, type ReactNode, useState } from 'react'
import { useHostCommand, useHostQuery } from '../api/hooks'
import { Named } from '../ui/agent-name'
import { Dot } from '../ui/badge'
import { Button } from '../ui/button'
import { CodeBlock, JsonView } from '../ui/code'
import { Dialog } from '../ui/dialog'
import { Segmented, TextField } from '../ui/fields'
import { plural } from '../ui/format'
import { Loaded } from '../ui/states'

const WAYS = { relay: 'By command', http: 'By address and token' }
const STEPS = { tools: '1. Connect it', hooks: '2. Add hooks (optional)' }

function ByRelay({ info }: { info: HostInfo }): ReactNode {
  const { command, args, env } = info.relay
  const [client, setClient] = useState('claude')
  const setups = useHostQuery('clients.list', {}).data ?? []
  const setup = setups.find((one) => one.client === client)
  const options = { ...Object.fromEntries(setups.map((one) => [one.client, one.title])), '': 'Another' }
  return (
    <>
      <Segmented<string> label="Client" value={client} options={options} onChange={setClient} />
      {setup ? (
        <Setup setup={setup} />
      ) : (
        <>
          <p className="soft">Add this to your MCP client's configuration:</p>
          <JsonView value={{ mcpServers: { swarmdeck: { command, args, env } } }} />
        </>
      )}
      <p className="faint">Each of its windows becomes an agent of its own, and needs no token. {setup?.note}</p>
    </>
  )
}

type Tokens = OutputOf<'agents.add'>

interface ByTokenProps {
  info: HostInfo
  /** Newest first. */
  tokens: Tokens
  onMade: (tokens: Tokens) => void
}

function ByToken({ info, tokens, onMade }: ByTokenProps): ReactNode {
  const [name, setName] = useState('')
  const add = useHostCommand('agents.add', { quiet: true })
  const make = (): Promise<void> =>
    add.mutateAsync({ names: [name.trim()] }).then(
      (made) => {
        onMade(made)
        setName('')
      },
      // The field shows why.
      () => {},
    )
  return (
    <>
      <p className="soft">For a client that speaks Streamable HTTP. Name the agent to get its token.</p>
      <form
        className="connect-name"
        onSubmit={(event) => {
          event.preventDefault()
          void make()
        }}
      >
        <TextField
          hideLabel
          className="grow"
          label="Agent name"
          placeholder="A name, such as reviewer"
          value={name}
          onChange={setName}
          error={add.error?.message}
        />
        <Button acts type="submit" variant="primary" busy={add.isPending} disabled={name.trim() === ''}>
          Make a token
        </Button>
      </form>
      {tokens.length === 0 && <CodeBlock text={info.mcp_url} />}
      {tokens.map((made) => (
        <Fragment key={made.token}>
          <JsonView
            value={{
              mcpServers: {
                swarmdeck: { type: 'http', url: info.mcp_url, headers: { Authorization: `Bearer ${made.token}` } },
              },
            }}
          />
          <p className="faint">Copy it now: the token of {made.name} is shown only until you close this.</p>
        </Fragment>
      ))}
    </>
  )
}

function Arrivals(): ReactNode {
  const agents = useHostQuery('agents.list', {}, { everyMs: 2000 }).data ?? []
  const seen = agents.filter((agent) => agent.seen_at !== undefined && !agent.revoked)
  const newest = seen.toSorted((a, b) => b.created_at - a.created_at)[0]
  return (
    <span className="row grow soft" role="status">
      <Dot tone={newest ? 'ok' : 'neutral'} />
      {!newest && 'Waiting for the first agent…'}
      {newest && (
        <Named
          text={
            seen.length === 1
              ? `${newest.name} has connected.`
              : `${plural(seen.length, 'agent')} have connected. The newest is ${newest.name}.`
          }
        />
      )}
    </span>
  )
}

export function ConnectPanel({ onClose }: { onClose: () => void }): ReactNode {
  const [way, setWay] = useState<'relay' | 'http'>('relay')
  const query = useHostQuery('host.info', {})
  // The host cannot show a token again, so each stays for as long as the panel does.
  const [tokens, setTokens] = useState<Tokens>([])
  const keep = (made: Tokens): void => setTokens((known) => [...new Set([...made, ...known])])
  return (
    <Dialog
      wide
      title="Connect an agent"
      description="Any MCP client can work here. Its calls show in this window as it makes them."
      onClose={onClose}
      footer={
        <>
          <Arrivals />
          <Button onClick={onClose}>Done</Button>
        </>
      }
    >
      <Segmented label="How it connects" value={way} options={WAYS} onChange={setWay} />
      <Loaded query={query}>
        {(info) => (way === 'relay' ? <ByRelay info={info} /> : <ByToken info={info} tokens={tokens} onMade={keep} />)}
      </Loaded>
    </Dialog>
  )
}

function Config({ lead, file, config }: { lead: string; file: string; config: string }): ReactNode {
  return (
    <>
      <p className="soft">
        {lead} this to <code>{file}</code>:
      </p>
      <CodeBlock json={file.endsWith('.json')} text={config.trimEnd()} />
    </>
  )
}

function Setup({ setup: { file, config, command, hooks } }: { setup: ClientSetup }): ReactNode {
  const [step, setStep] = useState<keyof typeof STEPS>('tools')
  return (
    <>
      {hooks && <Segmented label="Step" value={step} options={STEPS} onChange={setStep} />}
      {hooks && step === 'hooks' ? (
        <>
          <p className="soft">With hooks, the agent hears of other work when it uses its own tools. {hooks.note}</p>
          <Config lead="Add" {...hooks} />
        </>
      ) : (
        <>
          {command && <p className="soft">Run this in the workspace:</p>}
          {command && <CodeBlock text={command} />}
          <Config lead={command ? 'Or add' : 'Add'} file={file} config={config} />
        </>
      )}
    </>
  )
}
