import type { LaunchView } from '@shared/launches'
import { MAX_SIZE, type TerminalFrame } from '@shared/terminals'
import type { ITerminalOptions } from '@xterm/xterm'
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import { askHost, useCanAct } from '../../api/connection'
import { useHostTopic } from '../../api/hooks'
import { useAppearance, useScale } from '../../ui/appearance'
import { toastError } from '../../ui/toast'
import { isInteractive } from '../launch/launch-state'
import { currentTheme, type Emulator, loadTerminalFont, openEmulator } from './emulator'
import { writeInPieces } from './pieces'

const FONT_SIZE = 12
// A hidden window draws slowly. Past this much, it leaves the stream and comes back to a fresh snapshot.
const MAX_UNDRAWN_LENGTH = 1 << 20
// Programs redraw everything at each resize, so the new size is sent only when a drag pauses.
const RESIZE_RESTS_MS = 80

interface Props {
  launch: LaunchView
  onOpen: (emulator: Emulator | undefined) => void
}

/** The host's screen of a launch, drawn here. Its size is the host's, which follows the window that last asked. */
export function TerminalScreen({ launch, onOpen }: Props): ReactNode {
  const id = launch.launch
  const frame = useRef<HTMLDivElement>(null)
  const [emulator, setEmulator] = useState<Emulator>()
  const interactive = useCanAct() && isInteractive(launch)
  const dark = useAppearance((state) => state.dark)
  const scale = useScale()
  const currentOptions = useEffectEvent((): ITerminalOptions => ({
    theme: currentTheme(),
    fontSize: Math.round(FONT_SIZE * scale),
    disableStdin: !interactive,
  }))

  useEffect(() => {
    let opened: Emulator | undefined
    let wanted = true
    void loadTerminalFont().then(() => {
      if (!wanted || !frame.current) return
      opened = openEmulator(frame.current, currentOptions())
      setEmulator(opened)
      onOpen(opened)
    })
    return () => {
      wanted = false
      onOpen(undefined)
      opened?.terminal.dispose()
    }
  }, [onOpen])

  useEffect(() => {
    if (emulator) Object.assign(emulator.terminal.options, currentOptions())
  }, [emulator, dark, scale, interactive])

  useEffect(() => {
    if (!emulator || !frame.current) return undefined
    const { terminal, fit } = emulator
    const resize = (): void => {
      const { cols = 0, rows = 0 } = fit.proposeDimensions() ?? {}
      if (!(cols > 1 && rows > 0) || (cols === terminal.cols && rows === terminal.rows)) return
      const size = { cols: Math.min(cols, MAX_SIZE.cols), rows: Math.min(rows, MAX_SIZE.rows) }
      // The program may exit meanwhile, and then there is nothing to resize.
      if (interactive) void askHost('terminals.resize', { launch: id, ...size }).catch(() => {})
      else fit.fit()
    }
    // Asked before the screen is, so that the scrollback arrives at its width and need not be wrapped again here.
    if (interactive) resize()
    let timer: number | undefined
    const resizeSoon = (): void => {
      clearTimeout(timer)
      timer = window.setTimeout(resize, RESIZE_RESTS_MS)
    }
    const observer = new ResizeObserver(resizeSoon)
    observer.observe(frame.current)
    terminal.textarea?.addEventListener('focus', resizeSoon)
    const refitting = interactive ? undefined : terminal.onResize(resizeSoon)
    const typing = terminal.onData((keys) => void askHost('terminals.type', { launch: id, keys }).catch(toastError))
    return () => {
      clearTimeout(timer)
      observer.disconnect()
      terminal.textarea?.removeEventListener('focus', resizeSoon)
      refitting?.dispose()
      typing.dispose()
    }
  }, [emulator, id, interactive, scale])

  const undrawn = useRef(0)
  const [behind, setBehind] = useState(false)
  const draw = ({ reset, size, data }: TerminalFrame): void => {
    const terminal = emulator?.terminal
    if (!terminal) return
    // Writes are queued, so what must come between two writes goes through the same queue.
    if (reset || size) {
      terminal.write('', () => {
        if (reset) terminal.reset()
        if (size) terminal.resize(size.cols, size.rows)
      })
    }
    undrawn.current += data.length
    if (!reset && undrawn.current > MAX_UNDRAWN_LENGTH) setBehind(true)
    writeInPieces(terminal, data, () => (undrawn.current -= data.length) === 0 && setBehind(false))
  }
  useHostTopic('terminal', emulator && !behind ? { launch: id } : undefined, draw)

  return (
    <div className="terminal-screen">
      <div ref={frame} />
    </div>
  )
}
