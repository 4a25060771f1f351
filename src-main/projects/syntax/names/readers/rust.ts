import type { Node } from 'web-tree-sitter'
import { byPosition, childrenOf, type Reader, textOf, type TopLevel } from '../reader'

function readUse(node: Node | null, prefix: readonly string[], isExported: boolean, top: TopLevel): void {
  if (!node || node.isExtra) return
  const partsOf = (text: string): string[] => [...prefix, ...text.split('::').filter(Boolean)]
  if (node.type === 'use_list') for (const one of node.namedChildren) readUse(one, prefix, isExported, top)
  else if (node.type === 'scoped_use_list')
    readUse(node.childForFieldName('list'), partsOf(textOf(node, 'path')), isExported, top)
  else if (node.type === 'use_wildcard')
    top.names.stars.push(...(isExported ? [partsOf(node.text).slice(0, -1).join('::')] : []))
  else {
    const whole = partsOf(node.type === 'use_as_clause' ? textOf(node, 'path') : node.text)
    const parts = whole.at(-1) === 'self' ? whole.slice(0, -1) : whole
    const name = parts.at(-1) ?? ''
    const local = textOf(node, 'alias') || name
    top.modules.set(local, parts.join('::'))
    if (parts.length > 1) top.import(local, { from: parts.slice(0, -1).join('::'), name }, isExported)
  }
}

export const rust: Reader = {
  readTop(root, top) {
    for (const name of ['crate', 'super', 'self']) top.modules.set(name, name)
    for (const node of root.namedChildren) {
      const [name, isExported] = [textOf(node, 'name'), childrenOf(node, 'visibility_modifier').length > 0]
      const parameters = childrenOf(node.childForFieldName('parameters'), 'parameter')
      if (node.type === 'use_declaration') readUse(node.childForFieldName('argument'), [], isExported, top)
      else if (name)
        top.declare(name, isExported, node.type === 'function_item' ? byPosition(parameters.length) : undefined)
      if (node.type === 'mod_item') top.modules.set(name, `self::${name}`)
      // A macro may declare anything.
      if (['macro_invocation', 'expression_statement'].includes(node.type)) top.names.isOpen = true
    }
    // In a module that is written inside the file, `super` and `self` mean other files than they do outside it.
    if (childrenOf(root, 'mod_item').some((node) => node.childForFieldName('body')?.text.match(/\b(super|self)::\w/)))
      for (const name of ['super', 'self']) top.unsure.add(name)
  },
  references: ['identifier', 'type_identifier', 'crate', 'super', 'self'],
  binders: {
    function_item: 'name',
    struct_item: 'name',
    enum_item: 'name',
    trait_item: 'name',
    type_item: 'name',
    const_item: 'name',
    static_item: 'name',
    mod_item: 'name',
    enum_variant: 'name',
    type_parameter: 'name',
    parameter: 'pattern',
    let_declaration: 'pattern',
    let_condition: 'pattern',
    for_expression: 'pattern',
    closure_parameters: true,
    match_pattern: true,
    tuple_pattern: true,
    tuple_struct_pattern: true,
    slice_pattern: true,
    ref_pattern: true,
    mut_pattern: true,
    use_list: true,
    use_as_clause: 'alias',
  },
  // A macro's arguments are not parsed, so `a.get` cannot be told from `get` there.
  labels: { token_tree: true, attribute: true, macro_invocation: true },
  members: { scoped_identifier: ['path', 'name'], scoped_type_identifier: ['path', 'name'] },
  calls: { call_expression: 'function' },
  spreads: [],
  separator: '::',
}
