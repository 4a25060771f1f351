// A dialog with its choices and a line of key hints fits in this many lines at the foot of the screen.
const DIALOG_LINES = 14
const MAX_QUOTE_LENGTH = 160

const FRAME = /^[\s│┃|╭╮╰╯─━╌]+|[\s│┃|╭╮╰╯─━╌]+$/g
const SELECTED_CHOICE = /^[❯›>●▶→]\s*\d[.)]\s+\S/
const CHOICE = /^[❯›>●▶→○]?\s*\d[.)]\s+\S/
const KEY_HINT =
  /\b(press|hit) (enter|return|any key)\b|\benter to (confirm|select|continue)\b|\ballow once\b.*\breject\b/i
const PROMPT = /([[(]y(es)?\/no?\b[^\])]{0,20}[\])]\s*[:?]?|\b(password|passphrase)\b.{0,80}:|\?)$/i

function quote(line: string): string {
  return line.length > MAX_QUOTE_LENGTH ? `${line.slice(0, MAX_QUOTE_LENGTH)}…` : line
}

/** The question that the screen ends in: a prompt on its last line, or a dialog of choices. */
export function questionOn(screen: readonly string[]): string | undefined {
  const lines = screen
    .map((line) => line.slice(0, 500).replace(/\s+/g, ' ').replace(FRAME, ''))
    .filter(Boolean)
    .slice(-DIALOG_LINES)
  const last = lines.at(-1)
  if (last === undefined) return undefined
  if (PROMPT.test(last)) return quote(last)
  const isMenu =
    lines.some((line) => SELECTED_CHOICE.test(line)) && lines.filter((line) => CHOICE.test(line)).length > 1
  const sign = isMenu
    ? lines.find((line) => SELECTED_CHOICE.test(line))
    : lines.slice(-2).find((line) => KEY_HINT.test(line))
  return sign && quote(lines.findLast((line) => line.includes('?')) ?? sign)
}
