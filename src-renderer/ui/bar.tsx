import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Tone } from './badge'
import './layout.css'

/** A line across the top, for a state that holds for a whole view or the whole window. */
export function Bar(props: { tone: Tone; icon: LucideIcon; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="bar" data-tone={props.tone} role={props.tone === 'danger' ? 'alert' : 'status'}>
      <props.icon />
      <p className="grow">{props.children}</p>
      {props.action}
    </div>
  )
}
