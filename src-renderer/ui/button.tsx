import { LoaderCircle, type LucideIcon } from 'lucide-react'
import { Tooltip as Radix } from 'radix-ui'
import type { ComponentProps, ReactElement, ReactNode } from 'react'
import { useCanAct } from '../api/connection'
import './controls.css'
import { KeyHint } from './key-hint'
import './overlays.css'
import './second-click'

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'ghost'
  small?: boolean
  icon?: LucideIcon
  /** Its work has begun and is not done yet. */
  busy?: boolean
  /** It changes something on the host, so a double click counts once, and it is disabled while nothing can be changed. */
  acts?: boolean
}

export function Button(props: ButtonProps): ReactNode {
  const { variant = 'plain', small, icon: Icon, busy, acts, disabled, className = '', children, ...rest } = props
  const canAct = useCanAct()
  return (
    <button
      type="button"
      className={`button ${variant} ${small ? 'small' : ''} ${className}`}
      disabled={disabled || busy || (acts && !canAct)}
      data-acts={acts || undefined}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  )
}

export function IconButton(props: ButtonProps & { icon: LucideIcon; label: string; keys?: string }): ReactNode {
  const { label, keys, ...rest } = props
  return (
    <Tooltip text={label} keys={keys}>
      <Button variant="ghost" aria-label={label} {...rest} className={`square ${rest.className ?? ''}`} />
    </Tooltip>
  )
}

/** In the rows of a long list, use `title` instead: it costs nothing. */
export function Tooltip(props: { text: ReactNode; keys?: string; children: ReactElement }): ReactNode {
  return (
    <Radix.Root>
      <Radix.Trigger asChild>{props.children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className="tooltip" sideOffset={6} collisionPadding={8}>
          {props.text}
          {props.keys && <KeyHint keys={props.keys} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  )
}
