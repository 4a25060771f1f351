import type { Readable } from 'node:stream'

const LINE_FEED = 0x0a

/** The lines of a stream that are not blank. One of more than `maxBytes` is dropped, and yields `undefined`. */
export async function* linesOf(stream: Readable, maxBytes: number): AsyncGenerator<string | undefined> {
  let parts: Buffer[] = []
  let bytes = 0
  const add = (part: Buffer): void => {
    bytes += part.length
    if (bytes <= maxBytes) parts.push(part)
  }
  const take = (): (string | undefined)[] => {
    const line = bytes > maxBytes ? undefined : Buffer.concat(parts).toString().trim()
    parts = []
    bytes = 0
    return line === '' ? [] : [line]
  }
  const chunks: AsyncIterable<Buffer> = stream
  for await (const chunk of chunks) {
    let from = 0
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, from)) {
      add(chunk.subarray(from, end))
      yield* take()
      from = end + 1
    }
    add(chunk.subarray(from))
  }
  yield* take()
}
