import { LIVE } from '@shared/call-filter'
import { CALL_STATUSES } from '@shared/calls'
import { ListFilter } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useId, useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import { useHostQuery } from '../../api/hooks'
import { useNaming } from '../../ui/agent-name'
import { useCommands } from '../../ui/commands'
import { TextField } from '../../ui/fields'
import { type Completion, completionsAt } from './completion'

const STATUSES = [LIVE, ...CALL_STATUSES, 'landed', 'stopped', 'conflict', 'partial']

export function FilterField({ value, onChange }: { value: string; onChange: (filter: string) => void }): ReactNode {
  const id = useId()
  const input = useRef<HTMLInputElement>(null)
  /** Missing while the completions are put away. */
  const [caret, setCaret] = useState<number>()
  const [active, setActive] = useState(-1)
  const facets = useHostQuery('calls.facets', {}, { enabled: caret !== undefined }).data
  const named = useNaming()
  // A filter has no way to write a quote.
  const agent = facets?.agent.map((name) => (named(name).includes('"') ? name : named(name)))
  const options = caret === undefined ? [] : completionsAt(value, caret, { ...facets, agent, status: STATUSES })
  useCommands('Calls', [{ title: 'Filter the calls', icon: ListFilter, keys: '/', run: () => input.current?.select() }])

  function offer(at: number | undefined): void {
    setCaret(at)
    setActive(-1)
  }
  const offerAtCaret = (): void => offer(input.current?.selectionStart ?? undefined)

  function take({ filter, caret: after }: Completion): void {
    flushSync(() => onChange(filter))
    input.current?.setSelectionRange(after, after)
    offer(filter[after - 1] === ':' ? after : undefined)
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>): void {
    const { key } = event
    const typing = caret !== undefined && /\S/.test(value[caret - 1] ?? '')
    const chosen = options[active] ?? (key === 'Tab' && typing ? options[0] : undefined)
    if (key === 'ArrowDown' && caret === undefined) offerAtCaret()
    else if (key === 'ArrowDown') setActive((active + 1) % Math.max(1, options.length))
    else if (key === 'ArrowUp') setActive((active <= 0 ? options.length : active) - 1)
    else if ((key === 'Enter' || key === 'Tab') && chosen && !event.shiftKey) take(chosen)
    else if (key === 'Escape' && options.length > 0) offer(undefined)
    else if (key === 'Enter' || key === 'Escape') event.currentTarget.blur()
    else return
    event.preventDefault()
  }

  return (
    <div className="calls-filter">
      <TextField
        hideLabel
        ref={input}
        icon={ListFilter}
        label="Filter"
        placeholder="Filter, such as status:error -tool:who"
        role="combobox"
        maxLength={2000}
        aria-autocomplete="list"
        aria-expanded={options.length > 0}
        aria-controls={id}
        aria-activedescendant={options[active] && `${id}-${active}`}
        value={value}
        onChange={(filter) => {
          onChange(filter)
          offerAtCaret()
        }}
        onFocus={offerAtCaret}
        onClick={offerAtCaret}
        onBlur={() => offer(undefined)}
        onKeyDown={onKeyDown}
      />
      <div id={id} className="menu" role="listbox" aria-label="Completions" hidden={options.length === 0}>
        {options.map((option, index) => (
          <div
            key={option.label}
            id={`${id}-${index}`}
            className="menu-item mono"
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={(event) => {
              event.preventDefault()
              take(option)
            }}
          >
            <span className="truncate">{option.label}</span>
          </div>
        ))}
      </div>
    </div>
  )
}
