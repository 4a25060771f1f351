import type { ReactNode } from 'react'
import { Named } from '../ui/agent-name'
import '../ui/controls.css'
import { type ItemKind, reveal } from './navigation'

/** Shows `text`, or else the id. With no id there is nothing to go to, and the text stands plain. */
export function ItemLink({ kind, id, text }: { kind: ItemKind; id: string | undefined; text?: string }): ReactNode {
  const shown = <Named text={text ?? id ?? ''} />
  if (id === undefined) return shown
  const named = text !== undefined || kind === 'project' || kind === 'agent'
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
