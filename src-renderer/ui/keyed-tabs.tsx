import { type ComponentProps, type ReactNode, useState } from 'react'
import { useCommands } from './commands'
import { Tabs } from './layout'

/** Tabs that `[` and `]` go through. `group` names those commands in the palette. */
export function KeyedTabs(
  props: Pick<ComponentProps<typeof Tabs<string>>, 'label' | 'tabs'> & { group: string },
): ReactNode {
  const { label, tabs, group } = props
  const [chosen, choose] = useState<string>()
  const index = Math.max(
    0,
    tabs.findIndex(({ id }) => id === chosen),
  )
  useCommands(group, [
    { title: 'Next tab', keys: ']', run: () => choose(tabs[(index + 1) % tabs.length]?.id) },
    { title: 'Previous tab', keys: '[', run: () => choose(tabs.at(index - 1)?.id) },
  ])
  return <Tabs label={label} tabs={tabs} value={tabs[index]?.id} onChange={choose} />
}
