import path from 'node:path'

/** The languages that tree-sitter parses. `resources/setup/syntax-bundle.mjs` has a grammar for each. */
export type Grammar = 'typescript' | 'tsx' | 'javascript' | 'python' | 'go' | 'rust' | 'java' | 'json' | 'yaml'
export type Language = Grammar | 'markdown'

/** A larger file is generated or is data, and its tree would take tens of megabytes. */
export const MAX_PARSED_BYTES = 1 << 20

const EXTENSIONS: [Language, string][] = [
  ['typescript', '.ts .mts .cts'],
  ['tsx', '.tsx'],
  ['javascript', '.js .mjs .cjs .jsx'],
  ['python', '.py .pyi'],
  ['go', '.go'],
  ['rust', '.rs'],
  ['java', '.java'],
  ['json', '.json .jsonc'],
  ['yaml', '.yaml .yml'],
  ['markdown', '.md .markdown'],
]
const BY_EXTENSION = new Map(
  EXTENSIONS.flatMap(([language, extensions]) => extensions.split(' ').map((one) => [one, language] as const)),
)

export function languageOf(file: string): Language | undefined {
  return BY_EXTENSION.get(path.posix.extname(file).toLowerCase())
}
