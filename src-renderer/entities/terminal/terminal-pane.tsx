import type { LaunchView } from '@shared/launches'
import {
  ChevronDown,
  ChevronUp,
  CircleAlert,
  Hourglass,
  type LucideIcon,
  Search,
  SquareTerminal,
  X,
} from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react'
import { useAgentName } from '../../ui/agent-name'
import { IconButton } from '../../ui/button'
import { TextField } from '../../ui/fields'
import { EmptyState } from '../../ui/states'
import { ItemLink } from '../item-link'
import { LaunchActions } from '../launch/launch-actions'
import { LaunchCard } from '../launch/launch-card'
import { type Emulator, isWindowKey } from './emulator'
import { TerminalScreen } from './terminal-screen'
import './terminal.css'

function FindBar({ emulator, onClose }: { emulator: Emulator; onClose: () => void }): ReactNode {
  const [text, setText] = useState('')
  const [missing, setMissing] = useState(false)
  const input = useRef<HTMLInputElement>(null)
  useEffect(() => input.current?.focus(), [])
  const find = (wanted: string, how: 'findPrevious' | 'findNext'): void =>
    setMissing(!emulator.search[how](wanted) && wanted !== '')
  const close = (): void => {
    onClose()
    emulator.terminal.focus()
  }
  return (
    <div className="row terminal-find" role="search">
      <TextField
        ref={input}
        hideLabel
        className="grow"
        label="Find in this terminal"
        placeholder="Find"
        icon={Search}
        value={text}
        onChange={(typed) => {
          setText(typed)
          find(typed, 'findPrevious')
        }}
        onKeyDown={(event) => {
          if (event.key === 'Enter') find(text, event.shiftKey ? 'findNext' : 'findPrevious')
          if (event.key === 'Escape') close()
        }}
      />
      <span className="faint" role="status">
        {missing && 'No match'}
      </span>
      <IconButton small icon={ChevronUp} label="Older match" onClick={() => find(text, 'findPrevious')} />
      <IconButton small icon={ChevronDown} label="Newer match" onClick={() => find(text, 'findNext')} />
      <IconButton small icon={X} label="Close the search" onClick={close} />
    </div>
  )
}

function whyNoScreen({ state, origin }: LaunchView): [LucideIcon, string] {
  if (origin === 'own_terminal') return [SquareTerminal, 'Its screen is in your own terminal']
  if (state === 'exited') return [CircleAlert, 'It left no screen']
  return [Hourglass, state === 'queued' ? 'In the queue' : 'Starting']
}

function NoScreen({ launch }: { launch: LaunchView }): ReactNode {
  const [icon, title] = whyNoScreen(launch)
  return (
    <EmptyState icon={icon} title={title}>
      {launch.evidence}
    </EmptyState>
  )
}

interface TerminalPaneProps {
  launch: LaunchView
  /** Keys go to it as soon as it shows. Only for a terminal that the operator has just asked for. */
  focused?: boolean
  /** On its task's screen: what that says of the task's state. The title and that state are not repeated. */
  said?: string
}

export function TerminalPane({ launch, focused, said }: TerminalPaneProps): ReactNode {
  const [emulator, setEmulator] = useState<Emulator>()
  const [finding, setFinding] = useState(false)
  const head = useRef<HTMLDivElement>(null)
  const name = useAgentName(launch.agent ?? launch.launcher)
  useEffect(() => {
    if (focused) emulator?.terminal.focus()
  }, [emulator, focused])

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.target !== emulator?.terminal.textarea) return
    const key = event.key.toLowerCase()
    if (!isWindowKey(event)) return event.stopPropagation()
    if (key === 'f6') head.current?.querySelector('button')?.focus()
    else if (key === 'f') setFinding(true)
    else if (key === 'c' && event.ctrlKey) document.execCommand('copy')
    else return
    event.preventDefault()
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the keys are those of the terminal inside
    <section className="fill terminal-pane" aria-label={`Terminal of ${name}`} onKeyDown={onKeyDown}>
      <div ref={head} className="terminal-head">
        <div className="row">
          <h2>{name}</h2>
          <span className="grow truncate soft" title={launch.title}>
            {said === undefined && <ItemLink kind="task" id={launch.task_id} text={launch.title} />}
          </span>
          {emulator && <IconButton small icon={Search} label="Find" onClick={() => setFinding(!finding)} />}
          <LaunchActions launch={launch} />
        </div>
        <LaunchCard atTerminal launch={launch} said={said} />
      </div>
      {finding && emulator && <FindBar emulator={emulator} onClose={() => setFinding(false)} />}
      {launch.has_screen ? <TerminalScreen launch={launch} onOpen={setEmulator} /> : <NoScreen launch={launch} />}
    </section>
  )
}
