import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'
import { useCanAct } from '../api/connection'
import './controls.css'
import { Tooltip } from './tooltip'

interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'plain' | 'primary' | 'danger' | 'ghost'
  small?: boolean
  icon?: LucideIcon
  /** Its work has begun and is not done yet. */
  busy?: boolean
  /** It changes something on the host, so it is disabled while the host is lost or the run is read-only. */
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
