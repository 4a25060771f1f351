import { Failure } from '@shared/failure'
import {
  type Document,
  type DocumentOptions,
  isAlias,
  isCollection,
  isNode,
  isPair,
  isScalar,
  Lexer,
  parseDocument,
  type ParseOptions,
  Parser,
  type SchemaOptions,
} from 'yaml'

// Enough for a shared block in every project of a large manifest.
const MAX_ALIASES = 2000
const MAX_NESTING = 100
// Aliases can repeat one long text, so a text also counts by its length.
const CHARACTERS_PER_TOKEN = 64
// Spaces, and the lexer's own marks, which stand for no text.
const UNCOUNTED = /^[ \t\p{Cc}]?[ \t]*$/u

interface YamlLimit {
  /** Of words, punctuation marks and line ends. */
  maxTokens: number
  /** The `Failure` for a text that is past a limit begins with `name`, and has `code`. */
  name: string
  code: string
}

/** `parseDocument`, which refuses a text that would take too much memory or time. */
export function parseBoundedYaml(
  text: string,
  { maxTokens, name, code }: YamlLimit,
  options: ParseOptions & DocumentOptions & SchemaOptions,
): Document {
  const refusal = (excess: string): Failure => new Failure(code, `${name} ${excess}, which is the limit.`)
  const excess = excessIn(text, maxTokens)
  if (excess) throw refusal(excess)
  const document = withoutStacks(() => parseDocument(text, { ...options, prettyErrors: false }))
  if (expandedSize(document.contents, new Map()) > maxTokens) {
    throw refusal(`has over ${maxTokens} words once its aliases are written out`)
  }
  return document
}

function excessIn(text: string, maxTokens: number): string | undefined {
  const parser = new Parser()
  let tokens = 0
  let aliases = 0
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme))
    if (parser.stack.length > MAX_NESTING) return `is nested over ${MAX_NESTING} levels deep`
    if (lexeme.startsWith('*') && ++aliases > MAX_ALIASES) return `has over ${MAX_ALIASES} aliases`
    if (lexeme === '\n' || !UNCOUNTED.test(lexeme)) tokens++
    // Each escape can be a mistake of its own, which costs the parser as much as a word.
    if (lexeme.startsWith('"')) tokens += lexeme.split('\\').length - 1
    if (tokens > maxTokens) return `has over ${maxTokens} words, punctuation marks and lines`
  }
  return undefined
}

/** The parser makes an `Error` for every mistake, and half a million stack traces would fill the memory. */
function withoutStacks<T>(work: () => T): T {
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 0
  try {
    return work()
  } finally {
    Error.stackTraceLimit = stackTraceLimit
  }
}

/** `anchors` collects the sizes of the anchored nodes. An alias inside its own anchor has no end. */
function expandedSize(node: unknown, anchors: Map<string, number>): number {
  if (isPair(node)) return expandedSize(node.key, anchors) + expandedSize(node.value, anchors)
  if (isAlias(node)) return anchors.get(node.source) ?? 1
  if (!isNode(node)) return 0
  if (node.anchor) anchors.set(node.anchor, Infinity)
  let size = isScalar(node) ? 1 + String(node.value).length / CHARACTERS_PER_TOKEN : 1
  if (isCollection(node)) for (const item of node.items) size += expandedSize(item, anchors)
  if (node.anchor) anchors.set(node.anchor, size)
  return size
}
