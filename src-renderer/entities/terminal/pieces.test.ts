import xterm from '@xterm/headless'
import { expect, test, vi } from 'vitest'
import { PIECE_LENGTH, writeInPieces } from './pieces'

test('a long write goes in pieces, and a character or a colour that is cut in two arrives whole', async () => {
  const terminal = new xterm.Terminal({ allowProposedApi: true })
  const write = vi.spyOn(terminal, 'write')
  const data = `${'😀'.padStart(PIECE_LENGTH + 1, '\r')}${'\x1b[32mok'.padStart(PIECE_LENGTH + 3, '\0')}`
  await new Promise<void>((resolve) => writeInPieces(terminal, data, resolve))
  expect(write.mock.calls.map(([piece]) => piece.length)).toEqual([PIECE_LENGTH, PIECE_LENGTH, 4, 0])
  expect(terminal.buffer.active.getLine(0)?.translateToString(true)).toBe('😀ok')
})
