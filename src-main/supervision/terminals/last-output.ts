import fs from 'node:fs'
import type { IPty } from 'node-pty'

declare module 'node-pty' {
  /** What node-pty has on POSIX, and leaves out of its types. */
  interface IPty {
    readonly fd: number
    on(event: 'end', listener: () => void): void
  }
}

// More than the kernel holds for one terminal.
const MOST_BYTES = 128 * 1024

/**
 * When a program exits, Node takes the first short read for the end of its terminal. A terminal gives 4 KiB at a time,
 * so a program's last words, often its error, may still be there. This reads them before the terminal is closed.
 */
export function onLastOutput(pty: IPty, listener: (text: string) => void): void {
  if (process.platform === 'win32') return
  pty.on('end', () => {
    const bytes = Buffer.allocUnsafe(MOST_BYTES)
    let length = 0
    try {
      for (let read = 1; read > 0; length += read) read = fs.readSync(pty.fd, bytes, length, MOST_BYTES - length, null)
    } catch {
      // An error is how a terminal says that it is empty.
    }
    listener(bytes.toString('utf8', 0, length))
  })
}
