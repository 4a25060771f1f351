import { type Document, isMap, isNode, isScalar, isSeq, Lexer, LineCounter, parseDocument, Parser, visit } from 'yaml'
import { z } from 'zod'
import { Failure, messageOf } from '@shared/failure'

// Enough for a shared block in every project of a large manifest, and far too few for aliases that multiply.
const MAX_ALIAS_COUNT = 2000
const MAX_NESTING = 100

type Location = readonly PropertyKey[]

/** A list, where one word by itself is a list of one. */
export function listOf<T>(item: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item))
}

/**
 * A YAML or JSON file whose errors name their line. Every scalar is read as text, so that a branch called `1.10`, or
 * the command `[true]`, stays as it was written; the schema says which ones are numbers and booleans.
 */
export class UserDocument {
  readonly #name: string
  readonly #code: string
  readonly #lines = new LineCounter()
  readonly #document: Document

  /** `code` is that of every `Failure` about this file. */
  constructor(name: string, text: string, code: string) {
    this.#name = name
    this.#code = code
    const excess = excessIn(text)
    if (excess) throw new Failure(code, `${name} ${excess}, which is the limit.`)
    this.#document = parseDocument(withPlainSpaces(text), {
      schema: 'failsafe',
      customTags: ['null'],
      merge: true,
      uniqueKeys: false,
      prettyErrors: false,
      lineCounter: this.#lines,
    })
    const [error] = this.#document.errors
    const fence = text.search(/^```/m)
    if (error && fence >= 0) throw this.failureAt(fence, 'remove the Markdown fence (```)')
    // What is left open is noticed only at the end, which may be past the last line.
    if (error) throw this.failureAt(Math.min(error.pos[0], text.trimEnd().length), error.message)
  }

  /** The content, with a `Map` for each map, so that keys keep their order. */
  content(): unknown {
    try {
      return this.#document.toJS({ mapAsMap: true, maxAliasCount: MAX_ALIAS_COUNT })
    } catch (error) {
      throw new Failure(this.#code, `${this.#name} cannot be read: ${messageOf(error)}`, { cause: error })
    }
  }

  refuseRepeatedKeys(): void {
    visit(this.#document, {
      Map: (_, map) => {
        const seen = new Set<unknown>()
        for (const { key } of map.items) {
          if (!isScalar(key)) continue
          if (seen.has(key.value)) throw this.failureAt(key.range?.[0] ?? 0, `"${key.source}" is given twice`)
          seen.add(key.value)
        }
      },
    })
  }

  /** Checks `value`, the part of the content at `location`. A key with no value counts as not given. */
  check<T>(schema: z.ZodType<T>, value: unknown, location: Location = []): T {
    const result = schema.safeParse(plain(value))
    if (result.success) return result.data
    const { issues } = result.error
    // A misspelt key also makes the right one missing, and the misspelling is what to mend.
    const unknown = issues.find((issue) => issue.code === 'unrecognized_keys')
    if (unknown) throw this.failure([...location, ...unknown.path, ...unknown.keys.slice(0, 1)], 'unknown key')
    throw this.failure([...location, ...(issues[0]?.path ?? [])], issues[0]?.message ?? 'not valid')
  }

  failure(location: Location, problem: string): Failure {
    const subject = location.map(String).join('.')
    return this.failureAt(this.#offsetOf(location), subject ? `${subject}: ${problem}` : problem)
  }

  failureAt(offset: number, problem: string): Failure {
    return new Failure(this.#code, `${this.#name}, line ${this.#lines.linePos(offset).line}: ${problem}`)
  }

  /** Where the deepest part of `location` that exists begins. */
  #offsetOf(location: Location): number {
    let node: unknown = this.#document.contents
    let offset = 0
    for (const step of location) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined
      node = isSeq(node) ? node.items[Number(step)] : pair?.value
      const start = pair?.key ?? node
      if (isNode(start)) offset = start.range?.[0] ?? offset
    }
    return offset
  }
}

/** Found before the document is built, which takes a pass for each alias and a call for each level. */
function excessIn(text: string): string | undefined {
  const parser = new Parser()
  let aliases = 0
  for (const lexeme of new Lexer().lex(text)) {
    Array.from(parser.next(lexeme))
    if (parser.stack.length > MAX_NESTING) return `is nested over ${MAX_NESTING} levels deep`
    if (lexeme.startsWith('*') && ++aliases > MAX_ALIAS_COUNT) return `has over ${MAX_ALIAS_COUNT} aliases`
  }
  return undefined
}

/** Text that was pasted from a web page has no-break spaces where YAML needs plain ones. */
function withPlainSpaces(text: string): string {
  return text.replace(/(^|[:,-])[ \u00a0]+/gm, (spaces) => spaces.replaceAll('\u00a0', ' '))
}

// No setting is nested this deep; an alias that holds itself is.
const MAX_DEPTH = 8

function plain(value: unknown, depth = 0): unknown {
  if (depth > MAX_DEPTH) return null
  if (Array.isArray(value)) return value.map((item) => plain(item, depth + 1))
  if (!(value instanceof Map)) return value
  const given = [...value].filter(([, item]) => item !== null)
  return Object.fromEntries(given.map(([key, item]) => [key, plain(item, depth + 1)]))
}
