import { useQuery } from '@tanstack/react-query'
import { Fragment, memo, type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { visible } from '../format'
import { pairLines, type PatchLine } from './patch'
import { changedRange, colourLines, type Piece, slicePieces } from './pieces'

/** Something to show below a line, such as a comment. */
export interface LineNote {
  key: string
  line: PatchLine
  content: ReactNode
}

export interface LineHooks {
  /** Makes line numbers into buttons, as for a comment. */
  onLine?: (path: string, line: PatchLine) => void
  notes?: readonly LineNote[]
}

interface BlockProps extends LineHooks {
  path: string
  lines: PatchLine[]
  split: boolean
}

const SIGNS: Partial<Record<PatchLine['kind'], string>> = { added: '+', removed: '−' }
const LINE_HEIGHT_EM = 1.6

function painted(pieces: readonly Piece[]): ReactNode {
  return pieces.map(({ text, syntax }, index) =>
    syntax ? (
      <span key={index} data-syntax={syntax}>
        {visible(text)}
      </span>
    ) : (
      visible(text)
    ),
  )
}

const Code = memo(function Code(props: { line: PatchLine; pieces?: Piece[]; counterpart?: PatchLine }): ReactNode {
  const { line, pieces = [{ text: line.text }], counterpart } = props
  const [from, to] = (counterpart && changedRange(line.text, counterpart.text)) ?? [Infinity, Infinity]
  return (
    <span className="diff-code" data-kind={line.kind} data-sign={SIGNS[line.kind]}>
      {painted(slicePieces(pieces, 0, from))}
      {from < to && <mark>{painted(slicePieces(pieces, from, to))}</mark>}
      {painted(slicePieces(pieces, to))}
    </span>
  )
})

/** The grammars are loaded when the first diff is shown. Until then its lines are plain. */
function useColours(path: string, lines: PatchLine[]): Map<PatchLine, Piece[]> | undefined {
  const { data: tokenize } = useQuery({
    queryKey: ['grammars'],
    queryFn: async () => (await import('./grammars')).tokenize,
    staleTime: 'static',
    gcTime: Infinity,
  })
  return useMemo(() => tokenize && colourLines(lines, (text) => tokenize(path, text)), [tokenize, path, lines])
}

function Rows({ path, lines, split, onLine, notes = [] }: BlockProps): ReactNode {
  const colours = useColours(path, lines)
  const pairs = useMemo(() => pairLines(lines), [lines])
  const counterparts = new Map<PatchLine, PatchLine>()
  for (const { left, right } of pairs)
    if (left && right && left !== right) counterparts.set(left, right).set(right, left)

  const number = (line: PatchLine | undefined, side: 'oldLine' | 'newLine'): ReactNode => {
    const value = line?.[side]
    const removed = line?.kind === 'removed'
    return onLine && line && side === (removed ? 'oldLine' : 'newLine') ? (
      <button
        type="button"
        className="diff-number"
        data-kind={line.kind}
        aria-label={`Comment on ${removed ? 'removed ' : ''}line ${value}`}
        onClick={() => onLine(path, line)}
      >
        {value}
      </button>
    ) : (
      <span className="diff-number" data-kind={line?.kind ?? 'blank'}>
        {value}
      </span>
    )
  }
  const code = (line: PatchLine | undefined): ReactNode =>
    line ? (
      <Code line={line} pieces={colours?.get(line)} counterpart={counterparts.get(line)} />
    ) : (
      <span className="diff-code" data-kind="blank" />
    )
  const rows = split ? pairs : lines.map((line) => ({ left: line, right: line }))
  // Notes are keyed beside the rows and not inside them, so a note that moves to another line stays the same element.
  return rows.flatMap(({ left, right }, index) => [
    left?.kind === 'hunk' || left?.kind === 'note' ? (
      <span key={index} className="diff-hunk truncate">
        {visible(left.text)}
      </span>
    ) : (
      <Fragment key={index}>
        {number(left, 'oldLine')}
        {split && code(left)}
        {number(right, 'newLine')}
        {code(right)}
      </Fragment>
    ),
    ...notes
      .filter(({ line }) => line === left || line === right)
      .map(({ key, content }) => (
        <div key={key} className="diff-below">
          {content}
        </div>
      )),
  ])
}

/** Some lines of a file. Unless `eager`, they are an empty space of about their height until they come near the screen. */
export const DiffBlock = memo(function DiffBlock({ eager, ...props }: BlockProps & { eager: boolean }): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const [drawn, setDrawn] = useState(false)
  if (!drawn && (eager || props.notes)) setDrawn(true)
  useEffect(() => {
    if (drawn || !element.current) return undefined
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setDrawn(true),
      {
        scrollMargin: '100%',
      },
    )
    observer.observe(element.current)
    return () => observer.disconnect()
  }, [drawn])
  return (
    <div
      ref={element}
      className={`diff-lines mono ${props.split ? 'two' : ''}`}
      style={drawn ? undefined : { height: `${props.lines.length * LINE_HEIGHT_EM}em` }}
    >
      {drawn && <Rows {...props} />}
    </div>
  )
})
