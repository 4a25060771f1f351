import type { Node } from 'web-tree-sitter'
import { byPosition, childrenOf, type Reader, textOf, unquoted } from '../reader'

function requiredCount(declaration: Node): number {
  const parameters = childrenOf(declaration.childForFieldName('parameters'), 'parameter_declaration')
  return parameters.reduce((sum, one) => sum + Math.max(1, one.childrenForFieldName('name').length), 0)
}

/** The files of a folder are one module, in which each can use all names of the others. */
export const go: Reader = {
  readTop(root, top) {
    for (const one of root.descendantsOfType('import_spec')) {
      const from = unquoted(one.childForFieldName('path'))
      const last = from
        .replace(/\/v\d+$/, '')
        .split('/')
        .at(-1)
      top.modules.set(textOf(one, 'name') || (last ?? ''), from)
    }
    for (const one of childrenOf(root, 'function_declaration'))
      top.declare(textOf(one, 'name'), true, byPosition(requiredCount(one)))
    for (const group of childrenOf(root, 'type_declaration', 'var_declaration', 'const_declaration'))
      for (const one of [...group.namedChildren, ...childrenOf(childrenOf(group, 'var_spec_list')[0], 'var_spec')])
        for (const { text } of one.childrenForFieldName('name')) top.declare(text, true)
    const locals = root.descendantsOfType(['short_var_declaration', 'range_clause', 'receive_statement'])
    for (const one of locals)
      for (const { text } of one.childForFieldName('left')?.namedChildren ?? []) top.unsure.add(text)
    for (const one of root.descendantsOfType('type_switch_statement')) top.unsure.add(textOf(one, 'alias'))
  },
  references: ['identifier', 'type_identifier', 'package_identifier'],
  binders: {
    function_declaration: 'name',
    parameter_declaration: 'name',
    variadic_parameter_declaration: 'name',
    type_parameter_declaration: 'name',
    var_spec: 'name',
    const_spec: 'name',
    type_spec: 'name',
  },
  // The key of `T{Name: 1}` is a field. Its value has the same kind of parent, and is left out with it.
  labels: { literal_element: true, package_clause: true, import_spec: true },
  members: { selector_expression: ['operand', 'field'], qualified_type: ['package', 'name'] },
  calls: { call_expression: 'function' },
  spreads: ['variadic_argument'],
  isOwn: () => true,
}
