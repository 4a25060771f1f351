import { Check, type LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import type { ReactElement, ReactNode } from 'react'
import { useCanAct } from '../api/connection'
import './overlays.css'

export interface MenuItem {
  label: string
  icon?: LucideIcon
  checked?: boolean
  disabled?: boolean
  /** As on a Button. */
  acts?: boolean
  run: () => void
}

/** `children` is the button that opens the menu. */
export function Menu(props: { items: readonly MenuItem[]; children: ReactElement }): ReactNode {
  const canAct = useCanAct()
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{props.children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} collisionPadding={8}>
          {props.items.map((item, index) => (
            <DropdownMenu.Item
              key={index}
              className="menu-item"
              disabled={item.disabled || (item.acts && !canAct)}
              onSelect={item.run}
            >
              {item.icon && <item.icon />}
              <span className="grow truncate">{item.label}</span>
              {item.checked && <Check role="img" aria-label="chosen" />}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
