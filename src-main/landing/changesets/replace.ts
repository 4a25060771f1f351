import { setImmediate as nextTurn } from 'node:timers/promises'
import { Failure } from '@shared/failure'

// Each replacement reads the whole file. After this many bytes, other agents get a turn.
const BYTES_PER_TURN = 4 << 20

export interface Replacement {
  old: string
  new: string
}

/** One character for each byte, so that a file in any encoding keeps the bytes that are not replaced. */
function bytesOf(text: string): string {
  return Buffer.from(text).toString('latin1')
}

function placesOf(text: string, part: string): number[] {
  const first = text.indexOf(part)
  const second = first < 0 ? -1 : text.indexOf(part, first + 1)
  return [first, second].filter((place) => place >= 0)
}

/** The place in `text` of an offset in its copy with LF line ends. */
function withCarriageReturns(text: string, offset: number): number {
  let place = offset
  for (let at = text.indexOf('\r\n'); at >= 0 && at < place; at = text.indexOf('\r\n', at + 2)) place++
  return place
}

function replaceOnce(text: string, old: string, next: string): string | number {
  const exact = placesOf(text, old)
  const isLiteral = !(old + next).includes('\n') || (old + next).includes('\r') || !text.includes('\r\n')
  const loose = isLiteral ? exact : placesOf(text.replaceAll('\r\n', '\n'), old)
  const [place] = loose.length === 1 ? loose : exact
  if (place === undefined || (loose.length !== 1 && exact.length !== 1)) return loose.length
  if (isLiteral || loose.length !== 1) return text.slice(0, place) + next + text.slice(place + old.length)

  // What the two have in common at either end stays as it is, and so keeps its own line ends.
  const shorter = Math.min(old.length, next.length)
  let [head, tail] = [0, 0]
  while (head < shorter && old[head] === next[head]) head++
  while (head + tail < shorter && old.at(-1 - tail) === next.at(-1 - tail)) tail++
  const from = withCarriageReturns(text, place + head)
  const to = withCarriageReturns(text, place + old.length - tail)
  const nearestEnd = text.includes('\n', from) ? text.indexOf('\n', from) : text.lastIndexOf('\n')
  const middle = next.slice(head, next.length - tail)
  return (
    text.slice(0, from) + (text[nearestEnd - 1] === '\r' ? middle.replaceAll('\n', '\r\n') : middle) + text.slice(to)
  )
}

/** Applies each replacement in turn. Text with LF line ends also matches in a file with CRLF. */
export async function applyReplacements(
  path: string,
  content: Buffer,
  replacements: readonly Replacement[],
): Promise<Buffer> {
  let text = content.toString('latin1')
  let read = 0
  for (const [index, replacement] of replacements.entries()) {
    if ((read += text.length) > BYTES_PER_TURN) {
      read = 0
      await nextTurn()
    }
    const result = replacement.old === '' ? 2 : replaceOnce(text, bytesOf(replacement.old), bytesOf(replacement.new))
    if (typeof result === 'string') text = result
    else {
      const problem = result === 0 ? 'does not occur' : 'occurs more than once'
      throw new Failure(
        'replace_failed',
        `The "old" text of replace[${index}] ${problem} in ${JSON.stringify(path)}.`,
        {
          hint:
            result === 0
              ? 'Look at the file as it is at your base, with read_file if you have it. Or send the whole file.'
              : 'Include more of the lines around it.',
        },
      )
    }
  }
  return Buffer.from(text, 'latin1')
}
