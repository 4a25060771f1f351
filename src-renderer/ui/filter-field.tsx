import { Search } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useCallback, useMemo, useRef } from 'react'
import { useNaming } from './agent-name'
import { useCommands } from './commands'
import { TextField } from './fields'

type Texts = readonly (string | undefined)[]

function wordsOf(filter: string): string[] {
  return filter.toLowerCase().split(/\s+/)
}

function hasAll(text: string, words: readonly string[]): boolean {
  const lowered = text.toLowerCase()
  return words.every((word) => lowered.includes(word))
}

/** Whether every word of `filter` occurs in one of `texts`, in any case. */
export function matchesWords(filter: string, texts: Texts): boolean {
  return filter === '' || hasAll(texts.join('\n'), wordsOf(filter))
}

/** `matchesWords` for rows that name agents, so that an automation's agent is found by the title that it shows. */
export function useMatcher(filter: string): (texts: Texts) => boolean {
  const named = useNaming(filter !== '')
  const words = useMemo(() => wordsOf(filter), [filter])
  return useCallback(
    (texts) => {
      if (filter === '') return true
      const text = texts.join('\n')
      const shown = named(text)
      return hasAll(shown === text ? text : `${text}\n${shown}`, words)
    },
    [filter, words, named],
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
