import { isUtf8 } from 'node:buffer'
import { groupBy } from '@shared/group-by'

// To git a file name is any bytes. In a name that is not UTF-8, each byte above ASCII is kept as one of these
// private-use characters, so that the name is valid text in every answer and still leads back to its file.
const FIRST_STAND_IN = 0x10fe00
const STAND_IN = /([\u{10fe80}-\u{10feff}])/u
const BEYOND_ASCII = /\P{ASCII}/u

/** Git's output as text, where `/` and NUL end a name. `nameBytes` gives the same bytes back. */
export function nameText(bytes: Buffer): string {
  const text = bytes.toString()
  if (isUtf8(bytes) && !STAND_IN.test(text)) return text
  return bytes.toString('latin1').replace(/[^/\0]+/g, (name) => {
    const own = Buffer.from(name, 'latin1')
    if (isUtf8(own) && !STAND_IN.test(own.toString())) return own.toString()
    return name.replace(/[\x80-\xff]/g, (byte) => String.fromCodePoint(FIRST_STAND_IN + byte.charCodeAt(0)))
  })
}

export function nameBytes(text: string): Buffer {
  const parts = text
    .split(STAND_IN)
    .map((part, at) => (at % 2 === 0 ? Buffer.from(part) : Buffer.of((part.codePointAt(0) ?? 0) - FIRST_STAND_IN)))
  return Buffer.concat(parts)
}

/** A name that is not UTF-8 cannot be an argument of a program, but can go to git's input. */
export function hasRawBytes(name: string): boolean {
  return STAND_IN.test(name)
}

/** What to hand `node:fs` for a path that holds names from git. */
export function onDisk(file: string): string | Buffer {
  return hasRawBytes(file) ? nameBytes(file) : file
}

/** In git's C-style quotes, for input that has one path to a line. */
export function quoteName(name: string): string {
  const octal = (byte: number): string => `\\${byte.toString(8).padStart(3, '0')}`
  const escaped = (character: string): string => [...nameBytes(character)].map(octal).join('')
  return `"${name.replace(/["\\\p{Cc}\p{Co}]/gu, escaped)}"`
}

/** A name as a disk sees it that ignores case and Unicode form. Going through upper case joins `σ` and `ς`. */
export function folded(name: string): string {
  return (BEYOND_ASCII.test(name) ? name.normalize('NFD').toUpperCase() : name).toLowerCase()
}

/** Names by their folded form. */
export function byFoldedName(names: Iterable<string>): Map<string, string[]> {
  return groupBy(names, folded)
}
