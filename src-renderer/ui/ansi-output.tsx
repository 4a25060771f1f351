import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react'
import { ansiSpans } from './ansi'
import './code.css'

/** A program's output with its colours. It follows the end until the reader scrolls up. */
export function AnsiOutput({ text, label = 'Output' }: { text: string; label?: string }): ReactNode {
  const spans = useMemo(() => ansiSpans(text), [text])
  const box = useRef<HTMLPreElement>(null)
  const following = useRef(true)
  useLayoutEffect(() => {
    if (following.current && box.current) box.current.scrollTop = box.current.scrollHeight
  }, [spans])
  return (
    <pre
      ref={box}
      className="ansi-output"
      role="group"
      aria-label={label}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- what scrolls must be reachable by keyboard
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
        (following.current = scrollHeight - scrollTop - clientHeight < 8)
      }
    >
      {spans.map(({ text: part, className }, index) =>
        className ? (
          <span key={index} className={className}>
            {part}
          </span>
        ) : (
          part
        ),
      )}
    </pre>
  )
}
