import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from './button'
import { keyLabels } from './keys'

/** Something to do to an item. It is drawn as a button, and serves as a command while the item is selected. */
export interface Action {
  title: string
  icon: LucideIcon
  keys?: string
  primary?: boolean
  /** As on a Button. */
  acts?: boolean
  run: () => void
}

/** `small` is for the rows of a list, where no button stands out. */
export function ActionButtons({ actions, small }: { actions: readonly Action[]; small?: boolean }): ReactNode {
  return actions.map(({ title, icon, keys, primary, acts, run }) => (
    <Button
      key={title}
      small={small}
      icon={icon}
      acts={acts}
      variant={primary && !small ? 'primary' : 'plain'}
      title={keys && `${title} (${keyLabels(keys).join(' ')})`}
      onClick={run}
    >
      {title}
    </Button>
  ))
}
