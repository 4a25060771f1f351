import { SCROLLBACK_LINES } from '@shared/terminals'
import { FitAddon } from '@xterm/addon-fit'
import { SearchAddon } from '@xterm/addon-search'
import { type ITerminalOptions, type ITheme, Terminal } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'

export interface Emulator {
  terminal: Terminal
  fit: FitAddon
  search: SearchAddon
}

function token(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(name).trim()
}

/** The window's own colours, as they are now. */
export function currentTheme(): ITheme {
  return {
    background: token('--sunken'),
    foreground: token('--ink'),
    cursor: token('--accent'),
    cursorAccent: token('--sunken'),
    selectionBackground: `${token('--accent')}55`,
    red: token('--danger'),
    green: token('--ok'),
    yellow: token('--warn'),
    blue: token('--info'),
    magenta: token('--ansi-magenta'),
    cyan: token('--ansi-cyan'),
  }
}

/** Cells are measured once, so the font must be there first. */
export async function loadTerminalFont(): Promise<void> {
  await document.fonts.load(`12px ${token('--font-mono')}`).catch(() => [])
}

export function openEmulator(element: HTMLElement, options: ITerminalOptions): Emulator {
  const terminal = new Terminal({
    ...options,
    scrollback: SCROLLBACK_LINES,
    fontFamily: token('--font-mono'),
    minimumContrastRatio: 4.5,
    // A program must not be able to make the window open an address.
    linkHandler: { activate: () => {} },
  })
  const emulator = { terminal, fit: new FitAddon(), search: new SearchAddon() }
  terminal.loadAddon(emulator.fit)
  terminal.loadAddon(emulator.search)
  // The host answers a program's questions about its terminal. A second answer would arrive as typed keys.
  const questions = [
    { final: 'c' },
    { prefix: '>', final: 'c' },
    { final: 'n' },
    { prefix: '?', final: 'n' },
    { intermediates: '$', final: 'p' },
    { prefix: '?', intermediates: '$', final: 'p' },
  ]
  for (const question of questions) terminal.parser.registerCsiHandler(question, () => true)
  terminal.parser.registerDcsHandler({ intermediates: '$', final: 'q' }, () => true)
  terminal.attachCustomKeyEventHandler((event) => !isWindowKey(event))
  terminal.open(element)
  return emulator
}

/** Every other key is the program's, Tab and Escape too. */
export function isWindowKey(event: Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'shiftKey' | 'metaKey'>): boolean {
  return event.metaKey || event.key === 'F6' || (event.ctrlKey && event.shiftKey && /^[cfv]$/i.test(event.key))
}
