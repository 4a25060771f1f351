import { Pause, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, Tooltip } from './button'
import { type Command, useCommands } from './commands'
import { keyLabels } from './keys'

/** Something to do to an item. It is drawn as a button, and serves as a command while the item is selected. */
export interface Action extends Command {
  primary?: boolean
}

/** `small` is for the rows of a list, where no button stands out. */
export function ActionButtons({ actions, small }: { actions: readonly Action[]; small?: boolean }): ReactNode {
  return actions.map(({ title, icon, keys, primary, acts, enabled = true, run }) => (
    <Button
      key={title}
      small={small}
      icon={icon}
      acts={acts}
      disabled={!enabled}
      variant={primary && !small ? 'primary' : 'plain'}
      title={keys && `${title} (${keyLabels(keys).join(' ')})`}
      onClick={run}
    >
      {title}
    </Button>
  ))
}

/** The button and the command that hold a live list still. `view` names the command's group in the palette. */
export function PauseView({ view, paused, toggle }: { view: string; paused: boolean; toggle: () => void }): ReactNode {
  const title = paused ? 'Resume the view' : 'Pause the view'
  useCommands(view, [{ title, icon: paused ? Play : Pause, keys: 'p', run: toggle }])
  return (
    <Tooltip text={title} keys="p">
      <Button variant="ghost" icon={Pause} aria-pressed={paused} onClick={toggle}>
        Pause view
      </Button>
    </Tooltip>
  )
}
