import { Command as Menu } from 'cmdk'
import { Bot, Hash, ListTodo } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useHostQuery } from '../api/hooks'
import { closePanel, type ItemKind, reveal } from '../entities/navigation'
import { useAllTasks } from '../entities/task/rows'
import { nameOf } from '../entities/task/status'
import { Named, useNaming } from '../ui/agent-name'
import { type Command, commandGroups, isAvailable } from '../ui/commands'
import { matchesWords } from '../ui/filter-field'
import { KeyHint } from '../ui/key-hint'

const MOST_OF_A_KIND = 6
const KIND_OF_PREFIX: Record<string, ItemKind> = { call: 'call', cs: 'changeset', ses: 'session', task: 'task' }

/** What the typed text names: tasks and agents, or the item whose id was pasted. */
function useJumps(typed: string): Command[] {
  const agents = useHostQuery('agents.list', {}, { enabled: typed !== '' }).data ?? []
  const tasks = useAllTasks({ enabled: typed !== '' }).rows ?? []
  const named = useNaming(typed !== '')
  const kind = KIND_OF_PREFIX[/^([a-z]+)_\w{12}$/.exec(typed)?.[1] ?? '']
  if (kind) return [{ title: `Show the ${kind} ${typed}`, icon: Hash, run: () => reveal(kind, typed) }]
  if (typed === '') return []
  return [
    ...agents
      .filter(({ name }) => named(name).toLowerCase().includes(typed))
      .slice(0, MOST_OF_A_KIND)
      .map(({ name }) => ({ id: name, title: `Agent ${named(name)}`, icon: Bot, run: () => reveal('agent', name) })),
    ...tasks
      .filter(({ title, task_key }) => matchesWords(typed, [title, task_key]))
      .slice(0, MOST_OF_A_KIND)
      .map((row) => ({
        id: row.task,
        title: `Task ${nameOf(row)}`,
        icon: ListTodo,
        run: () => reveal('task', row.task),
      })),
  ]
}

export function Palette(): ReactNode {
  const [opener] = useState(document.activeElement)
  const [groups] = useState(commandGroups)
  const [search, setSearch] = useState('')
  const typed = search.trim().toLowerCase()
  const matches = (text: string): boolean => typed.split(/\s+/).every((word) => text.toLowerCase().includes(word))
  const exact = (commands: Command[]): number => Number(commands.some(({ title }) => title.toLowerCase() === typed))
  const shown = [...groups, { name: 'Jump to', commands: useJumps(typed) }]
    .map(({ name, commands }) => ({
      name,
      commands: commands.filter(
        (command) => command.id !== 'palette' && isAvailable(command) && matches(`${name} ${command.title}`),
      ),
    }))
    .filter(({ commands }) => commands.length > 0)
    .sort((a, b) => exact(b.commands) - exact(a.commands))

  const close = (then?: () => void): void => {
    closePanel()
    // The command runs after the palette has let go of the focus, so that the command can move the focus.
    setTimeout(() => {
      if (opener instanceof HTMLElement) opener.focus()
      then?.()
    })
  }
  return (
    <Menu.Dialog
      open
      loop
      vimBindings={false}
      shouldFilter={false}
      label="Command palette"
      overlayClassName="scrim"
      contentClassName="dialog palette"
      onOpenChange={() => close()}
    >
      <Menu.Input
        placeholder="Type a command, a task, an agent's name or an id…"
        value={search}
        onValueChange={setSearch}
      />
      <Menu.List>
        <Menu.Empty>Nothing matches.</Menu.Empty>
        {shown.map(({ name, commands }) => (
          <Menu.Group key={name} heading={name}>
            {commands.map(({ title, id = title, icon: Icon, keys, run }) => (
              <Menu.Item key={id} value={`${name} ${id}`} className="menu-item" onSelect={() => close(run)}>
                {Icon ? <Icon /> : <span className="palette-no-icon" />}
                <span className="grow truncate">
                  <Named text={title} />
                </span>
                {keys && <KeyHint keys={keys} />}
              </Menu.Item>
            ))}
          </Menu.Group>
        ))}
      </Menu.List>
    </Menu.Dialog>
  )
}
