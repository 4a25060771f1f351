import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, visit } from 'yaml'
import { z } from 'zod'
import { STOP_AT_FIRST_PROBLEM } from '@shared/bounded-json'
import { Failure, messageOf } from '@shared/failure'
import { parseBoundedYaml } from './bounded-yaml'

// A manifest of 5,000 projects fits, each with a path, tags and dependencies.
export const MAX_TOKENS = 200_000
// Past this length, a file's first mistake is reported even if a misspelt key comes later.
const FULLY_CHECKED_LENGTH = 32 << 10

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
  readonly #lines = new LineCounter()
  readonly #document: Document
  readonly #isLong: boolean

  /** `code` is that of every `Failure` about this file. */
  constructor(
    private readonly name: string,
    text: string,
    private readonly code: string,
    maxTokens = MAX_TOKENS,
  ) {
    this.#isLong = text.length > FULLY_CHECKED_LENGTH
    const limit = { name, code, maxTokens }
    this.#document = parseBoundedYaml(withPlainSpaces(text), limit, {
      schema: 'failsafe',
      customTags: ['null'],
      merge: true,
      uniqueKeys: false,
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
      // What the aliases add up to has been checked already.
      return this.#document.toJS({ mapAsMap: true, maxAliasCount: -1 })
    } catch (error) {
      throw new Failure(this.code, `${this.name} cannot be read: ${messageOf(error)}`, { cause: error })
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
    const result = schema.safeParse(plain(value), this.#isLong ? STOP_AT_FIRST_PROBLEM : undefined)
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
    return new Failure(this.code, `${this.name}, line ${this.#lines.linePos(offset).line}: ${problem}`)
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

/** Text that was pasted from a web page has no-break spaces where YAML needs plain ones. */
function withPlainSpaces(text: string): string {
  return text.replace(/(^|[:,-])[ \u00a0]+/gm, (spaces) => spaces.replaceAll('\u00a0', ' '))
}

function plain(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plain)
  if (!(value instanceof Map)) return value
  const given = [...value].filter(([, item]) => item !== null)
  return Object.fromEntries(given.map(([key, item]) => [key, plain(item)]))
}
