import { groupBy } from '@shared/group-by'
import type { Node } from 'web-tree-sitter'
import type { Signature } from '../names'
import { byPosition, childrenOf, type Reader, textOf, type TopLevel } from '../reader'

const TYPES = ['class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration']
const VARIABLES = ['formal_parameter', 'enhanced_for_statement', 'local_variable_declaration', 'field_declaration']

function signatureOf(method: Node): Signature {
  return byPosition(childrenOf(method.childForFieldName('parameters'), 'formal_parameter').length)
}

function isPrivate(member: Node): boolean {
  return childrenOf(member, 'modifiers')[0]?.children.some((word) => word.type === 'private') ?? false
}

function readType(type: Node, top: TopLevel): void {
  const body = type.childForFieldName('body')
  const members = [body, ...childrenOf(body, 'enum_body_declarations')]
  const inherits = childrenOf(type, 'superclass', 'super_interfaces', 'extends_interfaces').length > 0
  // A parent, a record or an annotation may bring a method of any name, with any parameters.
  const isAnnotated = childrenOf(childrenOf(type, 'modifiers')[0], 'annotation', 'marker_annotation').length > 0
  top.names.isOpen ||= inherits || isAnnotated || type.type === 'record_declaration'
  const all = (...types: string[]): Node[] => members.flatMap((one) => childrenOf(one, ...types))
  const constructors = all('constructor_declaration').map(signatureOf)
  const isPlain = type.type === 'class_declaration' && !isAnnotated
  for (const signature of constructors.length > 0 ? constructors : [byPosition(0)])
    top.declare(textOf(type, 'name'), true, isPlain ? signature : undefined)
  for (const method of all('method_declaration'))
    top.declare(textOf(method, 'name'), !isPrivate(method), inherits ? undefined : signatureOf(method))
  // A private field often has the name of a method, and would hide its parameters.
  for (const field of all('field_declaration', 'constant_declaration', 'enum_constant').filter(
    (one) => !isPrivate(one),
  ))
    for (const one of field.type === 'enum_constant' ? [field] : field.childrenForFieldName('declarator'))
      top.declare(textOf(one, 'name'), true)
}

/** A variable stands for its class, if all variables of that name in the file have the same one. */
function readVariables(root: Node, top: TopLevel): void {
  const variables = root.descendantsOfType(VARIABLES).flatMap((node) => {
    const type = textOf(node, 'type').replace(/<.*/s, '')
    return [node, ...node.childrenForFieldName('declarator')].map((one) => ({ name: textOf(one, 'name'), type }))
  })
  for (const [name, [first, ...rest]] of groupBy(variables, (one) => one.name)) {
    const from = first && rest.every(({ type }) => type === first.type) ? top.modules.get(first.type) : undefined
    if (from !== undefined) top.modules.set(name, from)
  }
}

/** A file is a module of its class and that class's members. */
export const java: Reader = {
  readTop(root, top) {
    const addClass = (name: string, from: string): void => {
      top.modules.set(name, from)
      top.imports.set(name, { from, name })
    }
    const prefix = childrenOf(root, 'package_declaration').map((node) => `${node.lastNamedChild?.text}.`)
    for (const { text } of root.descendantsOfType(['type_identifier', 'identifier']))
      if (/^\p{Lu}/u.test(text)) addClass(text, prefix.join('') + text)
    for (const node of childrenOf(root, 'import_declaration')) {
      const whole = childrenOf(node, 'asterisk').length > 0 ? null : node.firstNamedChild
      const name = textOf(whole, 'name')
      if (node.children.some(({ type }) => type === 'static'))
        top.imports.set(name, { from: textOf(whole, 'scope'), name })
      else if (whole) addClass(name, whole.text)
    }
    for (const type of childrenOf(root, ...TYPES)) readType(type, top)
    readVariables(root, top)
  },
  references: ['identifier', 'type_identifier'],
  binders: {},
  labels: { method_declaration: 'name', scoped_identifier: true, scoped_type_identifier: true },
  members: { method_invocation: ['object', 'name'], field_access: ['object', 'field'] },
  calls: { method_invocation: 'name', object_creation_expression: 'type' },
  spreads: [],
  isOwn: (isCalled) => isCalled,
}
