const counts = new Intl.NumberFormat('en')
const clock = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' })
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium', hourCycle: 'h23' })

/** Sorts `a2` before `a10`. */
export const byName = new Intl.Collator('en', { numeric: true }).compare

export function formatCount(count: number): string {
  return counts.format(count)
}

/** "1 call", "4,310 calls". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`
}

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.max(0, Math.round(ms))} ms`
  if (ms < 9950) return `${(ms / 1000).toFixed(1)} s`
  const seconds = Math.round(ms / 1000)
  if (seconds < 60) return `${seconds} s`
  const minutes = Math.floor(seconds / 60)
  return minutes < 60 ? `${minutes} m ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} m`
}

/** "just now", "5 min ago", "in 2 h". */
export function formatRelative(at: number, now: number): string {
  const seconds = Math.floor(Math.abs(now - at) / 1000)
  if (seconds < 5) return 'just now'
  const units = [
    [86_400, 'd'],
    [3600, 'h'],
    [60, 'min'],
  ] as const
  const [size, unit] = units.find(([length]) => seconds >= length) ?? [1, 's']
  const span = `${Math.floor(seconds / size)} ${unit}`
  return at > now ? `in ${span}` : `${span} ago`
}

export function formatClock(at: number): string {
  return clock.format(at)
}

export function formatMoment(at: number): string {
  return moment.format(at)
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`
  const power = Math.min(3, Math.floor(Math.log2(bytes) / 10))
  return `${(bytes / 1024 ** power).toFixed(1)} ${'KMG'.charAt(power - 1)}iB`
}

/** The last part of a path, with either kind of slash. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path
}

/** Shows the characters with which an agent's text could hide or reorder itself. */
export function visible(text: string): string {
  return text.replace(
    /[\0-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
