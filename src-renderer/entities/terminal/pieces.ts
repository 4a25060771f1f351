import type { Terminal } from '@xterm/xterm'

// xterm lets the page go on between two writes, but never within one. This much takes a few milliseconds.
export const PIECE_LENGTH = 4096

/** Writes any amount, such as a whole scrollback, without holding up the page. */
export function writeInPieces(terminal: Pick<Terminal, 'write'>, data: string, onWritten: () => void): void {
  for (let at = 0; at < data.length; at += PIECE_LENGTH) terminal.write(data.slice(at, at + PIECE_LENGTH))
  terminal.write('', onWritten)
}
