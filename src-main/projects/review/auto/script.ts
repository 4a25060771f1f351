import { parse, type ParserOptions, type ParserPlugin } from '@babel/parser'
import { z } from 'zod'

const PLUGINS: [RegExp, ParserPlugin[]][] = [
  [/\.d\.[cm]?ts$/, [['typescript', { dts: true }]]],
  [/\.[cm]?ts$/, ['typescript', 'decorators-legacy']],
  [/\.tsx$/, ['typescript', 'jsx', 'decorators-legacy']],
  [/\.([cm]?js|jsx)$/, ['jsx', 'decorators-legacy']],
]

const OPTIONS: ParserOptions = {
  sourceType: 'unambiguous',
  // Without Annex B, `<!--` begins no comment.
  annexB: false,
  // CommonJS allows the first, and TypeScript's ambient names the second. Neither changes a token.
  allowReturnOutsideFunction: true,
  allowUndeclaredExports: true,
  attachComment: false,
  tokens: true,
}

const tokenSchema = z.object({ start: z.number(), end: z.number(), type: z.unknown() })

/** What stands between two tokens. */
export interface Gap {
  text: string
  /** With their delimiters. */
  comments: string[]
}

/** JavaScript or TypeScript as its parser reads it. There is a gap before each token, and one after the last. */
export interface Script {
  tokens: string[]
  gaps: Gap[]
}

export function isScript(path: string): boolean {
  return PLUGINS.some(([name]) => name.test(path))
}

/** Nothing, unless the parser is sure. */
export function readScript(path: string, text: string): Script | undefined {
  const found = tokensOf(path, text)
  if (!found) return undefined
  const script: Script = { tokens: [], gaps: [] }
  let [from, comments]: [number, string[]] = [0, []]
  for (const { start, end, type } of found) {
    if (type === 'CommentLine' || type === 'CommentBlock') comments.push(text.slice(start, end))
    else if (start < text.length) {
      script.gaps.push({ text: text.slice(from, start), comments })
      script.tokens.push(text.slice(start, end))
      ;[from, comments] = [end, []]
    }
  }
  script.gaps.push({ text: text.slice(from), comments })
  return script
}

function tokensOf(path: string, text: string): z.infer<typeof tokenSchema>[] | undefined {
  const plugins = PLUGINS.find(([name]) => name.test(path))?.[1]
  if (!plugins) return undefined
  try {
    const file = parse(text, { ...OPTIONS, plugins: [...plugins, 'decoratorAutoAccessors'] })
    return z.array(tokenSchema).parse(file.tokens)
  } catch {
    return undefined
  }
}
