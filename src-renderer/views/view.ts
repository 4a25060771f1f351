import type { LucideIcon } from 'lucide-react'
import type { ComponentType } from 'react'

export interface View {
  id: string
  title: string
  icon: LucideIcon
  /** Pressed after G to go there. */
  key: string
  Component: ComponentType
  /** Beside its title in the sidebar, such as a count of what needs the operator. */
  Badge?: ComponentType
  /** Always mounted: for commands that work from every view. */
  Resident?: ComponentType
}
