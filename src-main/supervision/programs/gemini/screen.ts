import type { AgentEvent } from '../vocabulary'

export type TurnFailed = Extract<AgentEvent, { kind: 'turn_failed' }>

const FRAME = /[│╭╮╰╯─]/g
const INPUT = /^ ?[>!*] /
const QUOTA = /\b429\b|RESOURCE_EXHAUSTED|\bquota\b|usage limit|spending cap/i
const FATAL_LINES = 8
const FATAL = 'An unexpected critical error occurred:'

function unframed(line: string): string {
  return line.replace(FRAME, '').trim()
}

/** The lines of the box in which the screen ends, without its frame. */
function lastBox(screen: readonly string[]): string[] {
  const bottom = screen.findLastIndex((line) => line.startsWith('╰'))
  if (bottom < 0 || screen.slice(bottom + 1).some((line) => INPUT.test(line))) return []
  const top = screen.findLastIndex((line) => line.startsWith('╭'))
  return screen
    .slice(top + 1, bottom)
    .map(unframed)
    .filter(Boolean)
}

/** Earlier prompts look like the input box, which is the last of them. Only the footer follows it. */
export function inputOn(screen: readonly string[]): readonly string[] {
  const start = screen.findLastIndex((line) => INPUT.test(line))
  const rest = start < 0 ? [] : screen.slice(start)
  return rest.some((line) => line.startsWith('╰')) ? [] : rest
}

export function takesPaste(screen: readonly string[]): boolean {
  return inputOn(screen).length > 0 && !screen.some((line) => line.includes('Resuming session...'))
}

/** The text of an open permission dialog. */
export function permissionDialogOn(screen: readonly string[]): string | undefined {
  const box = lastBox(screen)
  return box.some((line) => /^(● )?1\. Allow once$/.test(line)) ? box.join('\n') : undefined
}

/** `text` is an error as Gemini words it. It may hold the API's own JSON. */
export function failureOf(text: string): TurnFailed {
  const reason = /"message":\s*"((?:[^"\\]|\\.)+)"/.exec(text)?.[1] ?? /^\[API Error: (.*)\]$/m.exec(text)?.[1] ?? text
  return { kind: 'turn_failed', cause: QUOTA.test(text) ? 'usage_limit' : 'api_error', text: reason }
}

/** The dialog in which Gemini asks what to do when a quota is spent or a model is not to be had. No hook reports it. */
export function limitDialogOn(screen: readonly string[]): TurnFailed | undefined {
  const box = lastBox(screen)
  const choices = box.findIndex((line) => /^(● )?1\. /.test(line))
  const stop = box.map((line) => /^(?:● )?(\d)\. Stop\b/.exec(line)?.[1]).find(Boolean)
  if (choices < 1 || stop === undefined || !box.some((line) => line.includes('/model to switch'))) return undefined
  const reason = box.slice(0, choices).filter((line) => !line.startsWith('/'))
  return { ...failureOf(reason.join(' ')), closeKeys: stop }
}

/** Without its interface, Gemini reports a failed request only in the last lines that it prints. */
export function fatalErrorOn(screen: readonly string[]): TurnFailed | undefined {
  const last = screen.filter((line) => line.trim()).slice(-FATAL_LINES)
  const start = last.findLastIndex((line) => line.startsWith(FATAL))
  return start < 0 ? undefined : failureOf(last.slice(start).join('').slice(FATAL.length).trim())
}

/** Where a pasted text would not be a prompt: the model's own question to the user, and shell mode, which would run it. */
export function dialogOn(screen: readonly string[]): string | undefined {
  const box = lastBox(screen)
  if (box.some((line) => /\bEnter to (submit|select)\b/.test(line)))
    return box.find((line) => line.endsWith('?')) ?? box[0]
  const foot = screen.map(unframed).filter(Boolean)
  return foot.findLast((line) => line.startsWith('shell mode enabled (esc'))?.replace(/\s{2}.*/, '')
}
