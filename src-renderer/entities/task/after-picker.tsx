import { Command } from 'cmdk'
import { Check, ChevronDown } from 'lucide-react'
import { Popover } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { Button } from '../../ui/button'
import { matchesWords } from '../../ui/filter-field'
import './order.css'

/** A task that another may come after. `short` names it on the button. */
export interface Candidate {
  task: string
  label: string
  short: string
}

interface AfterProps {
  candidates: readonly Candidate[]
  after: readonly string[]
  onChange: (after: string[]) => void
}

// The rest are found by typing.
const MOST_LISTED = 50

/** Tasks to tick. Those that were ticked when it opened come first. */
export function AfterList({ candidates, after, onChange }: AfterProps): ReactNode {
  const [search, setSearch] = useState('')
  const [first] = useState(() => new Set(after))
  const listed = candidates
    .filter(({ label }) => matchesWords(search, [label]))
    .sort((a, b) => Number(first.has(b.task)) - Number(first.has(a.task)))
    .slice(0, MOST_LISTED)
  const toggle = (task: string): void =>
    onChange(after.includes(task) ? after.filter((other) => other !== task) : [...after, task])
  return (
    <Command className="after-list" label="Find a task" shouldFilter={false} vimBindings={false}>
      <Command.Input className="input" placeholder="Find a task" value={search} onValueChange={setSearch} />
      <Command.List label="Tasks that it may come after">
        <Command.Empty className="faint">No unfinished task matches.</Command.Empty>
        {listed.map(({ task, label }) => (
          <Command.Item key={task} value={task} className="menu-item" onSelect={() => toggle(task)}>
            <span className="grow truncate">{label}</span>
            {after.includes(task) && <Check role="img" aria-label="chosen" />}
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  )
}

/** `label` names the button for a screen reader. */
export function AfterPicker({ label, small, ...choice }: AfterProps & { label: string; small?: boolean }): ReactNode {
  const chosen = choice.candidates.filter(({ task }) => choice.after.includes(task)).map(({ short }) => short)
  return (
    // Unless it is modal, the dialog under it keeps the wheel from scrolling it.
    <Popover.Root modal>
      <Popover.Trigger asChild>
        <Button
          small={small}
          variant={small ? 'ghost' : 'plain'}
          className="after-picker"
          aria-label={label}
          disabled={choice.candidates.length === 0}
        >
          <span className={chosen.length > 0 ? 'truncate' : 'truncate faint'}>
            {chosen.length > 0 ? `After ${chosen.join(', ')}` : 'After nothing'}
          </span>
          <ChevronDown />
        </Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="menu after-menu"
          aria-label={label}
          align={small ? 'end' : 'start'}
          sideOffset={4}
          collisionPadding={8}
        >
          <AfterList {...choice} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
