import { isScript, readScript } from './script'

/** Files in which no string can be open at the end of a line. */
const PLAIN = /(\.(md|markdown|rst|adoc|txt|json)|(^|\/)(README|LICEN[CS]E|NOTICE|AUTHORS|CHANGELOG))$/
/** Languages whose strings of several lines all begin with something that `MAY_SPAN_LINES` or an open quote shows. */
const CODE = /\.(c|h|cc|cpp|hpp|cs|go|java|kt|swift|rs|py|css|scss|toml|ya?ml|proto)$/
const MAY_SPAN_LINES = /"""|'''|`|[rR@#]"|@\$"|\\\s*$/m
const YAML_BLOCK = /[|>][-+\d]*\s*(#.*)?$/m
const CLOSED_STRING = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/g

/** Whether two versions differ only in blanks at the ends of lines and in line ends, and none of those is in a string. */
export function isWhitespaceOnly(path: string, before: string, after: string): boolean {
  if (normalized(before) !== normalized(after)) return false
  // The system reads a shebang up to the line feed, blanks and all.
  if (before.startsWith('#!') && before.split('\n', 1)[0] !== after.split('\n', 1)[0]) return false
  if (isScript(path)) return haveSameTokens(path, before, after)
  return PLAIN.test(path) || (CODE.test(path) && !mayHoldLongString(path, before))
}

function normalized(text: string): string {
  const lines = text.split(/\r?\n/).map((line) => {
    let end = line.length
    while (line[end - 1] === ' ' || line[end - 1] === '\t') end--
    return line.slice(0, end)
  })
  while (lines.at(-1) === '') lines.pop()
  return lines.join('\n')
}

function haveSameTokens(path: string, before: string, after: string): boolean {
  // The language itself reads CRLF in a template as LF.
  const [old, next] = [before, after].map((text) => readScript(path, text.replaceAll('\r\n', '\n'))?.tokens)
  return old !== undefined && JSON.stringify(old) === JSON.stringify(next)
}

function mayHoldLongString(path: string, text: string): boolean {
  const lines = text.split('\n')
  // Longer lines were not written by hand, and could make these patterns slow.
  if (lines.some((line) => line.length > 1000)) return true
  if (MAY_SPAN_LINES.test(text) || (/\.ya?ml$/.test(path) && YAML_BLOCK.test(text))) return true
  // What looks like a string across the end of a comment may be the start of one.
  return lines.some((line) => /["']/.test(line.replace(CLOSED_STRING, (found) => (found.includes('*/') ? '"' : ''))))
}
