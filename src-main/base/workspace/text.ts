import fs from 'node:fs'
import iconv from 'iconv-lite'
import { chardet } from 'jschardet'
import { codeOf, Failure, messageOf } from '@shared/failure'

// Files that people write by hand are a few kilobytes. Parsing blocks the host, so a huge one is refused unread.
const MAX_FILE_BYTES = 1 << 20
const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'cp1252']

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
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: Number.MAX_SAFE_INTEGER })
  // The byte order is left to iconv-lite: jschardet gets it wrong for UTF-16 that is rich in brackets.
  return iconv.decode(bytes, encoding?.replace(/-[lb]e$/i, '') ?? 'utf-8').replace(/(?<!\r)\r+\n|\r/g, '\n')
}
