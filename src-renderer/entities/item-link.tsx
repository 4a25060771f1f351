import type { ReactNode } from 'react'
import '../ui/controls.css'
import { visible } from '../ui/format'
import { useAgentName } from './agent-name'
import { type ItemKind, reveal } from './navigation'

function AgentLink({ agent }: { agent: string }): ReactNode {
  return <ItemLink kind="agent" id={agent} text={useAgentName(agent)} />
}

/** Shows `text`, or else the id. With no id there is nothing to go to, and the text stands plain. */
export function ItemLink({ kind, id, text }: { kind: ItemKind; id: string | undefined; text?: string }): ReactNode {
  if (kind === 'agent' && id !== undefined && text === undefined) return <AgentLink agent={id} />
  const shown = visible(text ?? id ?? '')
  if (id === undefined) return shown
  const named = text !== undefined || kind === 'project'
  return (
    <button
      type="button"
      className={named ? 'link' : 'link mono'}
      title={`Show this ${kind}`}
      onClick={() => reveal(kind, id)}
    >
      {shown}
    </button>
  )
}
