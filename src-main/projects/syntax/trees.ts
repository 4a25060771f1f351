import { Language as LoadedGrammar, type Node, Parser } from 'web-tree-sitter'
import { bundled } from './bundle'
import type { Grammar } from './languages'

let runtime: Promise<void> | undefined
const parsers = new Map<Grammar, Promise<Parser>>()

async function load(grammar: Grammar): Promise<Parser> {
  await (runtime ??= Parser.init({ locateFile: bundled }))
  return new Parser().setLanguage(await LoadedGrammar.load(bundled(`${grammar}.wasm`)))
}

/**
 * Parses a text, in a job. The tree lives outside JavaScript's heap and is freed when `read` returns, so `read` returns
 * plain data. A node's indexes are those of the string. Text with mistakes has a tree too, and `hasError` says so.
 */
export async function readTree<T>(grammar: Grammar, text: string, read: (root: Node) => T): Promise<T> {
  const parser = parsers.get(grammar) ?? load(grammar)
  parsers.set(grammar, parser)
  // Go's grammar wants a line end after the last declaration, and its compiler does not.
  const tree = (await parser).parse(grammar === 'go' ? `${text}\n` : text)
  if (!tree) throw new Error(`The ${grammar} parser gave no tree.`)
  try {
    return read(tree.rootNode)
  } finally {
    tree.delete()
  }
}
