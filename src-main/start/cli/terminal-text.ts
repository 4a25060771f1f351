// Control characters but the line feed and the tab, and the marks that reorder or break a line.
const UNSAFE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g
const MAX_CELL_LENGTH = 72

/** Text that cannot move the cursor, retitle the window or read backwards. */
export function terminalSafe(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** JSON that is safe to print, and parses to the same value. */
export function jsonLine(value: unknown): string {
  return `${terminalSafe(JSON.stringify(value))}\n`
}

/** An agent's words within one line of ours, where they cannot pass for another line. */
export function oneLine(text: string, maxLength = MAX_CELL_LENGTH): string {
  const line = terminalSafe(text.replace(/\s+/g, ' ').trim())
  return line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line
}

/** Aligned columns under their headings, or `whenEmpty`. */
export function table(headings: string[], rows: string[][], whenEmpty: string): string {
  if (rows.length === 0) return whenEmpty
  const lines = [
    headings.map((heading) => heading.toUpperCase()),
    ...rows.map((row) => row.map((cell) => oneLine(cell))),
  ]
  const widths = headings.map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  )
  const aligned = (line: string[]): string => line.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')
  return lines.map((line) => aligned(line).trimEnd()).join('\n')
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`
  if (ms < 120_000) return `${Math.round(ms / 1000)} s`
  if (ms < 7_200_000) return `${Math.round(ms / 60_000)} min`
  return ms < 172_800_000 ? `${Math.round(ms / 3_600_000)} h` : `${Math.round(ms / 86_400_000)} days`
}

export function ago(at: number): string {
  return Date.now() - at < 1000 ? 'now' : `${duration(Date.now() - at)} ago`
}
