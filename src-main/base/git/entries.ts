import { z } from 'zod'
import { nameText } from './names'

export const MODE = {
  file: '100644',
  executable: '100755',
  link: '120000',
  submodule: '160000',
  folder: '40000',
} as const

const MODES: string[] = Object.values(MODE)
const NOT_ASCII = /[\x80-\xff]/

export interface Entry {
  mode: string
  oid: string
}

/** What a path becomes. A null `blob` deletes it. */
export const changeSchema = z.object({ path: z.string(), mode: z.string(), blob: z.string().nullable() })
export type Change = z.infer<typeof changeSchema>

export function changeTo(path: string, entry: Entry | undefined): Change {
  return { path, mode: entry?.mode ?? MODE.file, blob: entry?.oid ?? null }
}

export function entryAfter(change: Change): Entry | undefined {
  return change.blob === null ? undefined : { mode: change.mode, oid: change.blob }
}

export function sameEntry(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.oid === b?.oid && a?.mode === b?.mode
}

export function isFile(entry: Entry): boolean {
  return entry.mode.startsWith('100')
}

/** Git's own rule: a NUL among the first 8,000 bytes. */
export function isBinary(content: Buffer): boolean {
  return content.subarray(0, 8000).includes(0)
}

export function parseTree(content: Buffer, oidBytes: number): Map<string, Entry> {
  const entries = new Map<string, Entry>()
  // Searching and slicing a text is several times quicker than doing so in a buffer.
  const text = content.toString('latin1')
  for (let at = 0; at < text.length;) {
    const space = text.indexOf(' ', at)
    const nul = text.indexOf('\0', space)
    if (space < 0 || nul < 0) break
    const end = nul + 1 + oidBytes
    const name = text.slice(space + 1, nul)
    // Old versions of git wrote a folder's mode with a leading zero.
    const mode = text.slice(text[at] === '0' ? at + 1 : at, space)
    entries.set(NOT_ASCII.test(name) ? nameText(content.subarray(space + 1, nul)) : name, {
      mode: MODES.find((known) => known === mode) ?? mode,
      oid: content.toString('hex', nul + 1, end),
    })
    at = end
  }
  return entries
}
