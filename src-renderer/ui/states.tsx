import { Failure, messageOf } from '@shared/failure'
import type { UseQueryResult } from '@tanstack/react-query'
import { CircleAlert, LoaderCircle, type LucideIcon, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Action, ActionButtons } from './actions'
import type { Tone } from './badge'
import { Button, IconButton } from './button'
import './layout.css'

/** Says what would be here, and what to do next. */
export function EmptyState(props: {
  icon: LucideIcon
  title: string
  children?: ReactNode
  action?: ReactNode
}): ReactNode {
  return (
    <div className="empty-state">
      <span className="empty-icon">
        <props.icon />
      </span>
      <h2>{props.title}</h2>
      {props.children && <p className="soft prose">{props.children}</p>}
      {props.action && <div className="row">{props.action}</div>}
    </div>
  )
}

function hintOf(error: unknown): string | undefined {
  return error instanceof Failure ? error.hint : undefined
}

export function ErrorState(props: { title?: string; error: unknown; retry?: () => void }): ReactNode {
  const { title = 'This could not be loaded', error, retry } = props
  return (
    <EmptyState icon={CircleAlert} title={title} action={retry && <Button onClick={retry}>Try again</Button>}>
      {messageOf(error)} {hintOf(error)}
    </EmptyState>
  )
}

/** A sentence that stands out from what is around it. */
export function Callout(props: { tone?: Tone; icon?: LucideIcon; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="callout" data-tone={props.tone ?? 'neutral'}>
      {props.icon && <props.icon />}
      <div className="grow">{props.children}</div>
      {props.action}
    </div>
  )
}

export function ErrorNote({ error }: { error: unknown }): ReactNode {
  return (
    <Callout tone="danger" icon={CircleAlert}>
      <p role="alert" className="prose">
        {messageOf(error)}
      </p>
      <p className="soft prose">{hintOf(error)}</p>
    </Callout>
  )
}

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <LoaderCircle className="spin" />
    </div>
  )
}

/** A query's answer, or why there is none. What was last known stays up while the host is lost. */
export function Loaded<Data>(props: { query: UseQueryResult<Data>; children: (data: Data) => ReactNode }): ReactNode {
  const { data, error, refetch } = props.query
  if (data !== undefined) return props.children(data)
  return error ? <ErrorState error={error} retry={() => void refetch()} /> : <Loading />
}

interface BarProps {
  tone: Tone
  icon: LucideIcon
  actions?: readonly Action[]
  onClose?: () => void
  children: ReactNode
}

/** A line across the top, for a state that holds for a whole view or the whole window. */
export function Bar({ tone, icon: Icon, actions = [], onClose, children }: BarProps): ReactNode {
  return (
    <div className="bar" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon />
      <p className="grow">{children}</p>
      <ActionButtons small actions={actions} />
      {onClose && <IconButton small icon={X} label="Dismiss" onClick={onClose} />}
    </div>
  )
}
