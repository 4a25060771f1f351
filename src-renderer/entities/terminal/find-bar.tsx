import { ChevronDown, ChevronUp, Search, X } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { IconButton } from '../../ui/button'
import { TextField } from '../../ui/fields'
import type { Emulator } from './emulator'

export function FindBar({ emulator, onClose }: { emulator: Emulator; onClose: () => void }): ReactNode {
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
