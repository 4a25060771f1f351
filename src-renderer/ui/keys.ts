/** Keys are written `x`, `shift+x`, `mod+k` (Command on a Mac, else Ctrl), or as a sequence: `g c`. */
const MAC = navigator.userAgent.includes('Mac')

const LABELS: Record<string, string> = {
  mod: MAC ? '⌘' : 'Ctrl',
  alt: MAC ? '⌥' : 'Alt',
  shift: MAC ? '⇧' : 'Shift',
  escape: 'Esc',
  arrowup: '↑',
  arrowdown: '↓',
  arrowleft: '←',
  arrowright: '→',
}

export function keyLabels(keys: string): string[] {
  return keys.split(/[+ ]/).map((key) => LABELS[key] ?? key.charAt(0).toUpperCase() + key.slice(1))
}

export function strokeOf(event: KeyboardEvent): string {
  const key = event.key === ' ' ? 'space' : event.key.toLowerCase()
  // `?` counts as a key by itself, even if the keyboard needs Shift for it.
  const shifted = event.shiftKey && (key.length > 1 || /[a-z]/.test(key))
  const mod = MAC ? event.metaKey : event.ctrlKey
  const foreign = MAC ? event.ctrlKey : event.metaKey
  return [foreign && 'other', mod && 'mod', event.altKey && 'alt', shifted && 'shift', key].filter(Boolean).join('+')
}
