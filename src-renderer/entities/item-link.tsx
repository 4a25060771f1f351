import type { ReactNode } from 'react'
import '../ui/controls.css'
import { type ItemKind, reveal } from './navigation'

/** Shows the id, unless it is given something better to say. */
export function ItemLink({ kind, id, children }: { kind: ItemKind; id: string; children?: ReactNode }): ReactNode {
  const named = children !== undefined || kind === 'agent' || kind === 'project'
  return (
    <button
      type="button"
      className={named ? 'link' : 'link mono'}
      title={`Show this ${kind}`}
      onClick={() => reveal(kind, id)}
    >
      {children ?? id}
    </button>
  )
}
