import { Fragment, type ReactNode, useMemo } from 'react'
import { visible } from './format'
import { pairLines, type PatchLine } from './patch'

/** `line` is a line number in the new version of the file. */
export interface LineHooks {
  /** Makes line numbers into buttons, as for a review comment. */
  onLine?: (path: string, line: number) => void
  belowLine?: (path: string, line: number) => ReactNode
}

const SIGNS: Partial<Record<PatchLine['kind'], string>> = { added: '+', removed: '−' }

/** Marks the changed middle of a line. The words at either end that its counterpart shares stay plain. */
function marked(text: string, other: string | undefined): ReactNode {
  if (other === undefined) return visible(text)
  const [mine, theirs] = [text.split(/\b/), other.split(/\b/)]
  const most = Math.min(mine.length, theirs.length)
  let start = 0
  let end = 0
  while (start < most && mine[start] === theirs[start]) start++
  while (start + end < most && mine.at(-1 - end) === theirs.at(-1 - end)) end++
  const part = (from: number, to?: number): string => visible(mine.slice(from, to).join(''))
  if (start + end === 0) return visible(text)
  return (
    <>
      {part(0, start)}
      <mark>{part(start, mine.length - end)}</mark>
      {part(mine.length - end)}
    </>
  )
}

export function DiffLines(props: LineHooks & { path: string; lines: PatchLine[]; split: boolean }): ReactNode {
  const { path, lines, split, onLine, belowLine } = props
  const pairs = useMemo(() => pairLines(lines), [lines])
  const counterparts = useMemo(
    () =>
      new Map(
        pairs.flatMap(({ left, right }) =>
          left && right && left !== right
            ? ([
                [left, right],
                [right, left],
              ] as const)
            : [],
        ),
      ),
    [pairs],
  )
  const number = (line: PatchLine | undefined, side: 'oldLine' | 'newLine'): ReactNode => {
    const value = line?.[side]
    return onLine && side === 'newLine' && value !== undefined ? (
      <button
        type="button"
        className="diff-number"
        data-kind={line?.kind}
        aria-label={`Comment on line ${value}`}
        onClick={() => onLine(path, value)}
      >
        {value}
      </button>
    ) : (
      <span className="diff-number" data-kind={line?.kind ?? 'blank'}>
        {value}
      </span>
    )
  }
  const code = (line: PatchLine | undefined): ReactNode => (
    <span className="diff-code" data-kind={line?.kind ?? 'blank'} data-sign={line && SIGNS[line.kind]}>
      {line && marked(line.text, counterparts.get(line)?.text)}
    </span>
  )
  const rows = split ? pairs : lines.map((line) => ({ left: line, right: line }))
  return (
    <div className={`diff-lines mono ${split ? 'two' : ''}`}>
      {rows.map(({ left, right }, index) => {
        if (left?.kind === 'hunk' || left?.kind === 'note')
          return (
            <span key={index} className="diff-hunk truncate">
              {visible(left.text)}
            </span>
          )
        const below = right?.newLine !== undefined && belowLine?.(path, right.newLine)
        return (
          <Fragment key={index}>
            {number(left, 'oldLine')}
            {split && code(left)}
            {number(right, 'newLine')}
            {code(right)}
            {below && <div className="diff-below">{below}</div>}
          </Fragment>
        )
      })}
    </div>
  )
}
