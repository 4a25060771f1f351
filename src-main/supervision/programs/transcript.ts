import fs from 'node:fs'

const NEWLINE = 0x0a
// A resumed conversation may have hundreds of megabytes, and reading holds the host up.
export const MAX_BYTES_PER_READ = 8 << 20

/** A file of JSON lines to which a program appends its conversation. */
export class Transcript {
  readonly file: string
  #offset = 0

  constructor(file: string) {
    this.file = file
  }

  /** The next records that are complete. Most lines are large, so only those that match are parsed. */
  newRecords(wanted: RegExp): unknown[] {
    const added = this.#added()
    const whole = added.subarray(0, added.lastIndexOf(NEWLINE) + 1)
    // A line that is longer than one read is passed over. Its end does not parse.
    this.#offset += whole.length === 0 && added.length === MAX_BYTES_PER_READ ? added.length : whole.length
    const lines = whole.toString().split('\n')
    return lines.filter((line) => wanted.test(line)).flatMap(parsed)
  }

  #added(): Buffer {
    const size = fs.statSync(this.file, { throwIfNoEntry: false })?.size ?? 0
    const bytes = Buffer.alloc(Math.min(Math.max(size - this.#offset, 0), MAX_BYTES_PER_READ))
    if (bytes.length === 0) return bytes
    const descriptor = fs.openSync(this.file, 'r')
    try {
      return bytes.subarray(0, fs.readSync(descriptor, bytes, { position: this.#offset }))
    } finally {
      fs.closeSync(descriptor)
    }
  }
}

function parsed(line: string): unknown[] {
  try {
    return [JSON.parse(line)]
  } catch {
    // A program that was killed leaves half a line.
    return []
  }
}
