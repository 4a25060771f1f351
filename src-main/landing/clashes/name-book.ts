import { LRUCache } from 'lru-cache'
import { languageOf, MAX_PARSED_BYTES } from '../../projects/syntax/languages'
import type { Names } from '../../projects/syntax/names/names'
import type { CodeGrammar } from '../../projects/syntax/names/read-names'
import type { SyntaxThread } from '../../projects/syntax/syntax-thread'
import type { Content } from '../../projects/worktrees/edits/dry-run'

// A file of a few hundred lines takes some tens of kilobytes.
const CACHED_VERSIONS = 2000
const NO_NAMES: Names = { declared: new Map(), stars: [], isOpen: false, uses: [] }

export function codeGrammarOf(file: string): CodeGrammar | undefined {
  const language = languageOf(file)
  return language === 'json' || language === 'yaml' || language === 'markdown' ? undefined : language
}

/** The names in each version of a file, parsed once. */
export class NameBook {
  readonly #names = new LRUCache<string, Promise<Names | undefined>>({ max: CACHED_VERSIONS })

  constructor(private readonly syntax: SyntaxThread) {}

  /** A missing file has no names. Nothing is known of one that does not parse. */
  async of(file: string, content: Content | undefined): Promise<Names | undefined> {
    const grammar = codeGrammarOf(file)
    if (!grammar || !content) return grammar && NO_NAMES
    const key = `${grammar} ${content.id}`
    const known = this.#names.get(key)
    if (known) return known
    const reading = this.#read(grammar, content)
    this.#names.set(key, reading)
    reading.catch(() => this.#names.delete(key))
    return reading
  }

  async #read(grammar: CodeGrammar, content: Content): Promise<Names | undefined> {
    const bytes = await content.read()
    if (bytes.length > MAX_PARSED_BYTES) return undefined
    return this.syntax.run('names', { grammar, text: new TextDecoder().decode(bytes) })
  }
}
