import { structuredPatch } from 'diff'
import type { Node } from 'web-tree-sitter'
import type { Grammar } from './languages'
import { readTree } from './trees'

const DIFF_TIMEOUT_MS = 1000
const SCOPE =
  /^((abstract_)?class|interface|enum|record|(generator_)?function|method|constructor|struct|trait|impl)_(declaration|definition|item)$|^type_spec$/

function nameOf(node: Node): string | undefined {
  const isNamedFunction = /function/.test(node.childForFieldName('value')?.type ?? '')
  if (!SCOPE.test(node.type) && !isNamedFunction) return undefined
  return (node.childForFieldName('name') ?? node.childForFieldName('type'))?.text
}

/** The functions and classes of `before` that an edit changes, each with those around it: `Cart` and `Cart.total`. */
export function changedScopes(input: { grammar: Grammar; before: string; after: string }): Promise<string[]> {
  const [before = '', after = ''] = [input.before, input.after].map((text) => text.replaceAll('\r\n', '\n'))
  const patch = structuredPatch('', '', before, after, undefined, undefined, { context: 0, timeout: DIFF_TIMEOUT_MS })
  const lines = before.split('\n')
  return readTree(input.grammar, before, (root) => {
    const scopes = new Set<string>()
    for (const { oldStart, oldLines } of patch?.hunks ?? []) {
      // An addition lies in what holds the lines on both sides of it.
      const [first, last] = oldLines > 0 ? [oldStart - 1, oldStart + oldLines - 2] : [oldStart - 2, oldStart - 1]
      const start = { row: Math.max(first, 0), column: Math.max(lines[first]?.search(/\S/) ?? 0, 0) }
      const end = { row: last, column: lines[last]?.trimEnd().length ?? 0 }
      const names: string[] = []
      for (let node = root.descendantForPosition(start, end); node; node = node.parent)
        names.unshift(nameOf(node) ?? '')
      const path = names.filter(Boolean)
      for (const depth of path.keys()) scopes.add(path.slice(0, depth + 1).join('.'))
    }
    return [...scopes]
  })
}
