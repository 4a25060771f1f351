import type { Node } from 'web-tree-sitter'
import type { Signature } from '../names'
import { byPosition, childrenOf, type Reader, textOf, type TopLevel, unquoted } from '../reader'

const FUNCTIONS = /^(arrow_function|(generator_)?function(_declaration|_expression|_signature)?|method_definition)$/
const OPTIONAL = ['optional_parameter', 'assignment_pattern', 'rest_pattern']

function isRequired(parameter: Node): boolean {
  if (parameter.isExtra || OPTIONAL.includes(parameter.type) || parameter.childForFieldName('value')) return false
  return !['rest_pattern', 'this'].includes(parameter.childForFieldName('pattern')?.type ?? '')
}

function signatureOf(node: Node | null | undefined): Signature | undefined {
  if (node?.type.includes('class')) {
    const methods = childrenOf(node.childForFieldName('body'), 'method_definition')
    const constructor = methods.find((method) => textOf(method, 'name') === 'constructor')
    return constructor && signatureOf(constructor)
  }
  if (!node || !FUNCTIONS.test(node.type)) return undefined
  const parameters = node.childForFieldName('parameters')?.namedChildren.filter(({ isExtra }) => !isExtra)
  return byPosition(parameters ? parameters.findLastIndex(isRequired) + 1 : 1)
}

function readRequire(target: Node, from: string, top: TopLevel): void {
  if (target.type === 'identifier') top.modules.set(target.text, from)
  for (const { text } of childrenOf(target, 'shorthand_property_identifier_pattern'))
    top.import(text, { from, name: text }, false)
  for (const pair of childrenOf(target, 'pair_pattern'))
    top.import(textOf(pair, 'value'), { from, name: textOf(pair, 'key') }, false)
}

function readDeclaration(node: Node, isExported: boolean, top: TopLevel): void {
  if (node.type === 'ambient_declaration')
    for (const inner of node.namedChildren) readDeclaration(inner, isExported, top)
  else if (textOf(node, 'name')) top.declare(textOf(node, 'name'), isExported, signatureOf(node))
  for (const declarator of childrenOf(node, 'variable_declarator')) {
    const [target, value] = [declarator.childForFieldName('name'), declarator.childForFieldName('value')]
    const [required] =
      textOf(value, 'function') === 'require' ? childrenOf(value?.childForFieldName('arguments'), 'string') : []
    if (target && required && !isExported) readRequire(target, unquoted(required), top)
    // A variable with a type of its own is called as that type says.
    else if (target?.type === 'identifier')
      top.declare(target.text, isExported, declarator.childForFieldName('type') ? undefined : signatureOf(value))
    else
      for (const { text } of target?.descendantsOfType(['identifier', 'shorthand_property_identifier_pattern']) ?? [])
        top.declare(text, isExported)
  }
}

function readImport(node: Node, top: TopLevel): void {
  const from = unquoted(node.childForFieldName('source'))
  const [clause] = childrenOf(node, 'import_clause')
  for (const { text } of childrenOf(clause, 'identifier')) top.import(text, { from, name: 'default' }, false)
  for (const whole of childrenOf(clause, 'namespace_import')) top.modules.set(whole.firstNamedChild?.text ?? '', from)
  for (const one of clause?.descendantsOfType('import_specifier') ?? [])
    top.import(textOf(one, 'alias') || textOf(one, 'name'), { from, name: textOf(one, 'name') }, false)
}

/** Exports a value, or what the file has declared under the name that the value is. */
function exportAs(name: string, value: Node | null | undefined, { names }: TopLevel): void {
  const signature = signatureOf(value)
  const local = value?.type.endsWith('identifier') ? names.declared.get(value.text) : undefined
  names.declared.set(name, { signatures: signature ? [signature] : [], ...local, isExported: true })
}

function readExport(node: Node, top: TopLevel): void {
  const source = node.childForFieldName('source')
  const has = (token: string): boolean => node.children.some(({ type }) => type === token)
  if (has('default')) exportAs('default', node.childForFieldName('declaration') ?? node.childForFieldName('value'), top)
  if (has('=')) top.names.isOpen = true
  if (has('*')) top.names.stars.push(unquoted(source))
  for (const whole of childrenOf(node, 'namespace_export')) top.declare(whole.lastChild?.text ?? '', true)
  for (const one of childrenOf(childrenOf(node, 'export_clause')[0], 'export_specifier')) {
    const name = textOf(one, 'alias') || textOf(one, 'name')
    if (source) top.passOn(name, { from: unquoted(source), name: textOf(one, 'name') }, true)
    else exportAs(name, one.childForFieldName('name'), top)
  }
}

function readCommonJs(assignment: Node, top: TopLevel): void {
  const [target, value] = [textOf(assignment, 'left'), assignment.childForFieldName('right')]
  const single = /^(?:module\.)?exports\.(\w+)$/.exec(target)?.[1]
  if (single) exportAs(single, value, top)
  if (target !== 'module.exports') return
  if (value?.type !== 'object' || childrenOf(value, 'spread_element').length > 0) top.names.isOpen = true
  for (const one of childrenOf(value, 'shorthand_property_identifier')) exportAs(one.text, one, top)
  for (const one of childrenOf(value, 'method_definition')) exportAs(textOf(one, 'name'), one, top)
  for (const one of childrenOf(value, 'pair'))
    exportAs(textOf(one, 'key').replace(/^['"]|['"]$/g, ''), one.childForFieldName('value'), top)
}

export const script: Reader = {
  readTop(root, top) {
    for (const node of root.namedChildren) {
      const declaration = node.type === 'export_statement' ? node.childForFieldName('declaration') : node
      const isExported = declaration !== node && !node.children.some(({ type }) => type === 'default')
      if (node.type === 'import_statement') readImport(node, top)
      else if (declaration) readDeclaration(declaration, isExported, top)
    }
    // An export may stand above what it names.
    for (const node of childrenOf(root, 'export_statement')) readExport(node, top)
    for (const node of childrenOf(root, 'expression_statement'))
      for (const assignment of childrenOf(node, 'assignment_expression')) readCommonJs(assignment, top)
  },
  references: [
    'identifier',
    'type_identifier',
    'shorthand_property_identifier',
    'shorthand_property_identifier_pattern',
  ],
  binders: {
    variable_declarator: 'name',
    required_parameter: 'pattern',
    optional_parameter: 'pattern',
    formal_parameters: true,
    arrow_function: 'parameter',
    function_declaration: 'name',
    function_expression: 'name',
    function_signature: 'name',
    generator_function_declaration: 'name',
    class_declaration: 'name',
    interface_declaration: 'name',
    type_alias_declaration: 'name',
    enum_declaration: 'name',
    type_parameter: 'name',
    catch_clause: 'parameter',
    for_in_statement: 'left',
    array_pattern: true,
    object_pattern: true,
    rest_pattern: true,
    pair_pattern: 'value',
    assignment_pattern: 'left',
    object_assignment_pattern: 'left',
  },
  labels: { import_specifier: true, import_clause: true, namespace_import: true, export_specifier: true },
  members: { member_expression: ['object', 'property'], nested_type_identifier: ['module', 'name'] },
  calls: { call_expression: 'function', new_expression: 'constructor' },
  spreads: ['spread_element'],
}
