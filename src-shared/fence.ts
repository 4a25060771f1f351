// Controls but tab and line feed, what reorders text or ends a line unseen, and the invisible tag characters.
const HIDDEN = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]|\udb40[\udc00-\udc7f]/g

function escaped(hidden: string): string {
  if (hidden === '\r') return '\\r'
  return hidden.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

export function escapeHidden(text: string): string {
  return text.replace(HIDDEN, escaped)
}

/** A Markdown fence that is longer than any run of backticks in `text`, which therefore cannot close it. */
export function fenced(text: string, info = ''): string {
  let longest = 2
  if (text.includes('```')) for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${info}\n${escapeHidden(text)}${text.endsWith('\n') ? '' : '\n'}${fence}`
}
