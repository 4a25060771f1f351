import Anser from 'anser'
import { type ReactNode, useLayoutEffect, useMemo, useRef } from 'react'
import './code.css'
import { visible } from './format'

export interface AnsiSpan {
  text: string
  className?: string
}

const COLOURS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white']
// Matches every control sequence that does not set a colour, such as titles and links.
const NOT_COLOUR =
  /\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b\[[0-?]*[ -/]*[@-ln-~]|\x1b[()][\dA-Z]|\x1b[=>78]|\x1b(?:\[[\d;]*)?$/g
const COLOUR_CODE = /\x1b\[[\d;]*m/g

/** As on a terminal, a progress bar shows only its last state. */
function lastOverwrite(line: string): string {
  const cut = line.trimEnd().lastIndexOf('\r')
  const colours = line.slice(0, cut + 1).match(COLOUR_CODE) ?? []
  return colours.join('') + line.slice(cut + 1).replaceAll('\r', '')
}

/** Any colour becomes the nearest of the theme's, which can be read on its background. */
function colourOf(name: string | null, rgb: string | null): string | undefined {
  const index = Number(name?.match(/palette-(\d+)/)?.[1] ?? 0) - 16
  const cube = index >= 0 && index < 216 ? [Math.floor(index / 36), Math.floor(index / 6) % 6, index % 6] : undefined
  const channels = rgb?.split(',').map(Number) ?? cube
  if (!channels) return COLOURS.find((colour) => name?.endsWith(colour))
  const middle = Math.max(...channels) * 0.6
  return COLOURS[channels.reduce((bits, channel, place) => bits + (channel > middle ? 1 << place : 0), 0)]
}

function ansiSpans(output: string): AnsiSpan[] {
  const text = output.replace(NOT_COLOUR, '').split('\n').map(lastOverwrite).join('\n')
  return Anser.ansiToJson(text, { json: true, use_classes: true, remove_empty: true }).map((part) => {
    const background = colourOf(part.bg, part.bg_truecolor)
    const colour =
      background && !['black', 'white'].includes(background) ? background : colourOf(part.fg, part.fg_truecolor)
    const names = [colour, ...part.decorations].filter(Boolean).map((name) => `ansi-${name}`)
    return { text: visible(part.content), className: names.join(' ') || undefined }
  })
}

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
