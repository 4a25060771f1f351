import { directsTool } from './directives'
import { type Gap, readScript } from './script'

const LINE_BREAK = /[\n\r\u2028\u2029]/

/** Whether two versions of a script differ in nothing but comments that are for people. */
export function isCommentOnly(path: string, before: string, after: string): boolean {
  const [old, next] = [readScript(path, before), readScript(path, after)]
  if (!old || !next || old.tokens.length !== next.tokens.length) return false
  if (old.tokens.some((token, index) => token !== next.tokens[index])) return false
  return old.gaps.every((gap, index) => {
    const other = next.gaps[index]
    return other !== undefined && isHarmless(gap, other, index === 0 || index === old.tokens.length)
  })
}

function isHarmless(old: Gap, next: Gap, isAtEdge: boolean): boolean {
  if (old.text === next.text) return true
  const comments = [...old.comments, ...next.comments]
  // A directive may apply to the line after it, so its neighbours must stay too.
  if (comments.length === 0 || comments.some(directsTool)) return false
  // A line break between two tokens can end a statement.
  return isAtEdge || LINE_BREAK.test(old.text) === LINE_BREAK.test(next.text)
}
