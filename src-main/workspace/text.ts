import fs from 'node:fs'
import { codeOf, Failure, messageOf } from '@shared/failure'

// Files that people write by hand are a few kilobytes. Parsing blocks the host, so a huge one is refused unread.
const MAX_FILE_BYTES = 1 << 20

/** The bytes of a file that a person wrote, or nothing if there is no such file. */
export function readUserFile(file: string): Buffer | undefined {
  try {
    const stats = fs.statSync(file, { throwIfNoEntry: false })
    if (!stats?.isFile()) return undefined
    if (stats.size <= MAX_FILE_BYTES) return fs.readFileSync(file)
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw new Failure('unreadable', `${file} cannot be read: ${messageOf(error)}`, { cause: error })
  }
  throw new Failure('too_large', `${file} is larger than the limit of ${MAX_FILE_BYTES} bytes.`)
}

/** Text with LF line ends, however an editor saved it: UTF-8, UTF-16 or Windows-1252, with or without a BOM. */
export function decodeText(bytes: Uint8Array): string {
  return decode(bytes).replace(/\r+\n|\r/g, '\n')
}

function decode(bytes: Uint8Array): string {
  const [first, second] = bytes
  // Without a BOM, UTF-16 shows in the zero half of its first character.
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return new TextDecoder('utf-16le').decode(bytes)
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return new TextDecoder('utf-16be').decode(bytes)
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    return new TextDecoder('windows-1252').decode(bytes)
  }
}
