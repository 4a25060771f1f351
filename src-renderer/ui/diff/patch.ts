import { FILE_HEADERS_ONLY, createTwoFilesPatch } from 'diff'

export interface PatchLine {
  kind: 'hunk' | 'same' | 'added' | 'removed' | 'note'
  text: string
  oldLine?: number
  newLine?: number
}

export interface PatchFile {
  path: string
  /** Such as "added", "binary" or "renamed from a.ts". */
  notes: string[]
  /** The ids of its content before and after, if git wrote the patch. */
  blobs?: string
  lines: PatchLine[]
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }
// Past this, working out a diff would stall the window.
const DIFF_TIMEOUT_MS = 80
// A block of this size is coloured and drawn within a few frames.
const BLOCK_LINES = { usual: 150, most: 300 }

/** Undoes git's quoting of unusual names. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name.replace(/\t.*/, '')
  return name
    .slice(1, name.lastIndexOf('"'))
    .replace(/((?:\\[0-7]{3})+)|\\(.)/g, (_, octal: string | undefined, letter: string) => {
      if (!octal) return ESCAPES[letter] ?? letter
      return new TextDecoder().decode(Uint8Array.from(octal.split('\\').slice(1), (byte) => parseInt(byte, 8)))
    })
}

function pathIn(name: string): string {
  return unquote(name).replace(/^[ab]\//, '')
}

function readHeader(file: PatchFile, line: string): void {
  if (/^(---|\+\+\+) /.test(line) && line.slice(4) !== '/dev/null') file.path = pathIn(line.slice(4))
  else if (line.startsWith('index ')) file.blobs = line.slice(6)
  else if (line.startsWith('new file')) file.notes.push('added')
  else if (line.startsWith('deleted file')) file.notes.push('deleted')
  else if (line.startsWith('new mode'))
    file.notes.push(line.endsWith('755') ? 'now executable' : 'no longer executable')
  else if (line.startsWith('rename from ')) file.notes.push(`renamed from ${unquote(line.slice(12))}`)
  else if (line.startsWith('rename to ')) file.path = unquote(line.slice(10))
  else if (/^(Binary files|GIT binary)/.test(line)) file.notes.push('binary')
}

/** Reads a unified diff. Unlike the `diff` package's parser, it takes one that was cut short. */
export function readPatch(patch: string): PatchFile[] {
  const files: PatchFile[] = []
  const at = { oldLine: 0, newLine: 0, oldEnd: 0, newEnd: 0 }
  for (const line of patch.replace(/\n$/, '').split('\n')) {
    const file = files.at(-1)
    const inHunk = at.oldLine < at.oldEnd || at.newLine < at.newEnd
    const hunk = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(line)
    const text = line.slice(1).replace(/\r$/, '')
    if (line.startsWith('diff --git ')) {
      const names = line.slice(11)
      files.push({ path: pathIn(names.slice(Math.ceil(names.length / 2))), notes: [], lines: [] })
      at.oldEnd = at.newEnd = 0
    } else if (!inHunk && line.startsWith('--- ') && (!file || file.lines.length > 0)) {
      files.push({ path: pathIn(line.slice(4)), notes: [], lines: [] })
    } else if (!file) continue
    else if (hunk) {
      at.oldLine = Number(hunk[1])
      at.newLine = Number(hunk[3])
      at.oldEnd = at.oldLine + Number(hunk[2] ?? 1)
      at.newEnd = at.newLine + Number(hunk[4] ?? 1)
      file.lines.push({ kind: 'hunk', text: line })
    } else if (line.startsWith('\\')) file.lines.push({ kind: 'note', text: text.trim() })
    else if (!inHunk) readHeader(file, line)
    else if (line.startsWith('+')) file.lines.push({ kind: 'added', text, newLine: at.newLine++ })
    else if (line.startsWith('-')) file.lines.push({ kind: 'removed', text, oldLine: at.oldLine++ })
    else file.lines.push({ kind: 'same', text, oldLine: at.oldLine++, newLine: at.newLine++ })
  }
  return files
}

/** Each removed line beside the added one that took its place. Other lines stand on both sides. */
export function pairLines(lines: readonly PatchLine[]): { left?: PatchLine; right?: PatchLine }[] {
  const pairs: { left?: PatchLine; right?: PatchLine }[] = []
  let next = 0
  for (const line of lines) {
    if (line.kind === 'removed') pairs.push({ left: line })
    else if (line.kind === 'added') pairs[next] = { ...pairs[next++], right: line }
    else next = pairs.push({ left: line, right: line })
  }
  return pairs
}

/**
 * Cuts a file's lines into blocks, each of which is coloured and drawn only when it comes near the screen. A cut is
 * best before a line with no indent, where no comment or string is likely to be open.
 */
export function inBlocks(lines: readonly PatchLine[]): PatchLine[][] {
  const blocks: PatchLine[][] = []
  for (const line of lines) {
    const block = blocks.at(-1)
    const most = /^[@\w]/.test(line.text) ? BLOCK_LINES.usual : BLOCK_LINES.most
    if (block && block.length < most) block.push(line)
    else blocks.push([line])
  }
  return blocks
}

/** A unified diff of two texts, for DiffView. */
export function patchBetween(name: string, before: string, after: string): string {
  const [old, now] = [before, after].map((text) => text.replace(/(?<=[^\n])$/, '\n'))
  const options = { headerOptions: FILE_HEADERS_ONLY, timeout: DIFF_TIMEOUT_MS }
  const patch = createTwoFilesPatch(name, name, old ?? '', now ?? '', undefined, undefined, options)
  if (patch !== undefined) return patch
  const [removed, added] = [before.split('\n'), after.split('\n')]
  const head = [`--- ${name}`, `+++ ${name}`, `@@ -1,${removed.length} +1,${added.length} @@`]
  return [...head, ...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)].join('\n')
}
