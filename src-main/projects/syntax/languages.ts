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

export function languageOf(file: string): Language | undefined {
  const extension = path.posix.extname(file).toLowerCase()
  return EXTENSIONS.find(([, extensions]) => extensions.split(' ').includes(extension))?.[0]
}
