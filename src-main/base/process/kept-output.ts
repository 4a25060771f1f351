const NOTHING = Buffer.alloc(0)

export function gapLine(bytes: number): string {
  return `\n[... ${bytes} bytes left out ...]\n`
}

/** How many bytes more than their own length the gap lines in `text` stand for. */
export function gapBytes(text: string): number {
  let bytes = 0
  for (const [line, count] of text.matchAll(/\n\[\.\.\. (\d{1,15}) bytes left out \.\.\.\]\n/g)) {
    bytes += Number(count) - line.length
  }
  return bytes
}

/** The first index from `at` on that does not lie inside a UTF-8 character. */
function characterStart(bytes: Buffer, at: number, step: 1 | -1): number {
  let index = at
  while (Math.abs(index - at) < 3 && index > 0 && ((bytes[index] ?? 0) & 0xc0) === 0x80) index += step
  return index
}

/** The head and the tail of a stream, in memory that stays flat however much is written. */
export class KeptOutput {
  readonly #half: number
  // The head, then the newest bytes. There is room for two tails, so that old bytes are dropped in rare, large steps.
  #bytes = NOTHING
  #length = 0
  #total = 0

  constructor(limit: number) {
    this.#half = limit >> 1
  }

  get truncated(): boolean {
    return this.#total > 2 * this.#half
  }

  write(chunk: Buffer): void {
    const half = this.#half
    this.#total += chunk.length
    for (let from = 0; from < chunk.length; from += half) {
      const piece = chunk.subarray(from, from + half)
      if (this.#length + piece.length > 3 * half) {
        this.#bytes.copyWithin(half + 1, this.#length - half + 1, this.#length)
        this.#length = 2 * half
      }
      this.#reserve(this.#length + piece.length)
      this.#length += piece.copy(this.#bytes, this.#length)
    }
  }

  text(): string {
    const bytes = this.#bytes.subarray(0, this.#length)
    if (!this.truncated) return bytes.toString()
    const head = bytes.subarray(0, characterStart(bytes, this.#half, -1))
    const tail = bytes.subarray(characterStart(bytes, bytes.length - this.#half, 1))
    return head.toString() + gapLine(this.#total - head.length - tail.length) + tail.toString()
  }

  #reserve(length: number): void {
    if (length <= this.#bytes.length) return
    const larger = Buffer.allocUnsafe(Math.min(2 * length, 3 * this.#half))
    this.#bytes.copy(larger, 0, 0, this.#length)
    this.#bytes = larger
  }
}
