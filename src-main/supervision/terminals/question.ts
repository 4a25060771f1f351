// A dialog with its choices and a line of key hints fits in this many lines at the foot of the screen.
const DIALOG_LINES = 14
const MAX_QUOTE_LENGTH = 160

const FRAME = /^[\s│┃|╭╮╰╯─━╌]+|[\s│┃|╭╮╰╯─━╌]+$/g
const SELECTED_CHOICE = /^[❯›>●▶→]\s*\d[.)]\s+\S/
const CHOICE = /^[❯›>●▶→○]?\s*\d[.)]\s+\S/
const KEY_HINT =
  /\b(press|hit) (enter|return|any key)\b|\benter to (confirm|select|continue)\b|\ballow once\b.*\breject\b/i
const CLOSED_PROMPT = /([[(]y(es)?\/no?\b[^\])]{0,20}[\])]\s*[:?]?|\b(password|passphrase)\b.{0,80}:)$/i
const BARE_PROMPT = /^(>{1,3}|[❯›»])$/
const OPEN_QUESTION = /\?( ?[[(][^\])]{0,40}[\])])?( ?[:>])?$/
const REQUEST = /^(please )?(enter|type|choose|select|pick|provide|paste|specify)\b.*[:>]$/i
// A heading ends its line at the colon. A prompt leaves a space for the answer, and so does "Compiling main.c: ".
const FIELD = /^(?!\s*\w+ing\b).*\S[:>] $/

function quote(line: string): string {
  return line.length > MAX_QUOTE_LENGTH ? `${line.slice(0, MAX_QUOTE_LENGTH)}…` : line
}

function footOf(screen: readonly string[]): string[] {
  return screen
    .map((line) => line.slice(0, 500).replace(/\s+/g, ' ').replace(FRAME, ''))
    .filter(Boolean)
    .slice(-DIALOG_LINES)
}

/** The question that the screen ends in: a dialog, or an open question on its last line or just above a bare prompt. */
export function questionOn(screen: readonly string[]): string | undefined {
  const lines = footOf(screen)
  const hasPrompt = BARE_PROMPT.test(lines.at(-1) ?? '')
  const line = lines.at(hasPrompt ? -2 : -1) ?? ''
  const isField = hasPrompt ? line.endsWith(':') : FIELD.test(screen.at(-1)?.slice(0, 500) ?? '')
  return isField || OPEN_QUESTION.test(line) || REQUEST.test(line) ? quote(line) : dialogOn(screen)
}

/** The question of a dialog, which a stray Enter could answer: choices, yes or no, a password, or a key to press. */
export function dialogOn(screen: readonly string[]): string | undefined {
  const lines = footOf(screen)
  const last = lines.at(-1)
  if (last === undefined) return undefined
  if (CLOSED_PROMPT.test(last)) return quote(last)
  const isMenu =
    lines.some((line) => SELECTED_CHOICE.test(line)) && lines.filter((line) => CHOICE.test(line)).length > 1
  const sign = isMenu
    ? lines.find((line) => SELECTED_CHOICE.test(line))
    : lines.slice(-2).find((line) => KEY_HINT.test(line))
  return sign && quote(lines.findLast((line) => line.includes('?')) ?? sign)
}
