import type { Node } from 'web-tree-sitter'
import type { Signature } from '../names'
import { childrenOf, type Reader, textOf, type TopLevel } from '../reader'

// Their statements run as the module's own.
const BLOCKS = /^(block|(if|try|with)_statement|(elif|else|except|finally)_clause)$/

function signatureOf(definition: Node): Signature | undefined {
  if (definition.type === 'class_definition') {
    const methods = childrenOf(definition.childForFieldName('body'), 'function_definition')
    const initializer = methods.find((method) => textOf(method, 'name') === '__init__')
    const signature = initializer && signatureOf(initializer)
    return signature && { ...signature, positional: signature.positional.slice(1) }
  }
  const signature: Signature = { positional: [], named: [] }
  let list = signature.positional
  for (const parameter of definition.childForFieldName('parameters')?.namedChildren ?? []) {
    const inner = parameter.type === 'typed_parameter' ? parameter.firstNamedChild : parameter
    if (inner?.type === 'identifier') list.push(inner.text)
    else if (inner?.type === 'list_splat_pattern' || inner?.type === 'keyword_separator') list = signature.named
  }
  return signature
}

function readImport(node: Node, top: TopLevel): void {
  const from = textOf(node, 'module_name')
  if (childrenOf(node, 'wildcard_import').length > 0) top.names.stars.push(from)
  for (const one of node.childrenForFieldName('name')) {
    const [name, alias] = [textOf(one, 'name') || one.text, textOf(one, 'alias')]
    if (from) {
      top.import(alias || name, { from, name }, true)
      top.modules.set(alias || name, from.endsWith('.') ? from + name : `${from}.${name}`)
    } else {
      const [first = ''] = name.split('.')
      top.declare(alias || first, true)
      top.modules.set(alias || first, alias ? name : first)
    }
  }
}

function readBlock(block: Node, top: TopLevel): void {
  for (const node of block.namedChildren) {
    if (BLOCKS.test(node.type)) readBlock(node, top)
    else if (node.type.startsWith('import_')) readImport(node, top)
    // A decorator may fill any of the parameters.
    else if (node.type === 'decorated_definition')
      top.declare(textOf(node.childForFieldName('definition'), 'name'), true)
    else if (node.type.endsWith('_definition')) top.declare(textOf(node, 'name'), true, signatureOf(node))
    else if (node.type === 'type_alias_statement') top.declare(/\w+/.exec(textOf(node, 'left'))?.[0] ?? '', true)
    else if (node.type === 'expression_statement')
      for (const assignment of node.descendantsOfType('assignment'))
        for (const name of textOf(assignment, 'left').match(/\w+/g) ?? []) top.declare(name, true)
  }
}

export const python: Reader = {
  readTop(root, top) {
    readBlock(root, top)
    top.names.isOpen = top.names.declared.has('__getattr__')
    // An import inside a function may give a name another meaning there.
    for (const node of root.descendantsOfType('import_from_statement'))
      for (const one of node.childrenForFieldName('name')) {
        const origin = { from: textOf(node, 'module_name'), name: textOf(one, 'name') || one.text }
        const local = textOf(one, 'alias') || origin.name
        if (top.imports.has(local) || top.names.declared.has(local)) continue
        top.names.uses.push({ ...origin, line: '' })
      }
  },
  references: ['identifier'],
  binders: {
    function_definition: 'name',
    class_definition: 'name',
    parameters: true,
    lambda_parameters: true,
    typed_parameter: true,
    default_parameter: 'name',
    typed_default_parameter: 'name',
    list_splat_pattern: true,
    dictionary_splat_pattern: true,
    assignment: 'left',
    named_expression: 'name',
    for_statement: 'left',
    for_in_clause: 'left',
    pattern_list: true,
    tuple_pattern: true,
    as_pattern_target: true,
    dotted_name: true,
    aliased_import: true,
  },
  labels: { keyword_argument: 'name' },
  members: { attribute: ['object', 'attribute'] },
  calls: { call: 'function' },
  spreads: ['list_splat', 'dictionary_splat'],
  separator: '.',
}
