import { Search } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useCallback, useRef } from 'react'
import { useNaming } from './agent-name'
import { useCommands } from './commands'
import { TextField } from './fields'

/** Whether every word of `filter` occurs in one of `texts`, in any case. */
export function matchesWords(filter: string, texts: readonly (string | undefined)[]): boolean {
  if (filter === '') return true
  const text = texts.join('\n').toLowerCase()
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word))
}

/** `matchesWords` for rows that name agents, so that an automation's agent is found by the title that it shows. */
export function useMatcher(filter: string): (texts: readonly (string | undefined)[]) => boolean {
  const named = useNaming(filter !== '')
  return useCallback(
    (texts) => filter === '' || matchesWords(filter, [...texts, named(texts.join('\n'))]),
    [filter, named],
  )
}

interface FilterFieldProps {
  /** The view's title. */
  view: string
  placeholder: string
  value: string
  onChange: (value: string) => void
}

/** A toolbar's filter. `/` enters it, Escape empties it, and Enter or the down arrow goes on to the list. */
export function FilterField({ view, ...field }: FilterFieldProps): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  const label = `Filter ${view.toLowerCase()}`
  useCommands(view, [{ title: label, icon: Search, keys: '/', run: () => input.current?.select() }])
  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (!['Escape', 'Enter', 'ArrowDown'].includes(event.key)) return
    event.preventDefault()
    if (event.key === 'Escape') field.onChange('')
    event.currentTarget.blur()
    event.currentTarget.closest('main')?.querySelector<HTMLElement>('[role=grid]')?.focus()
  }
  return (
    <TextField
      hideLabel
      ref={input}
      className="word-filter"
      label={label}
      icon={Search}
      onKeyDown={onKeyDown}
      {...field}
    />
  )
}
