import { groupBy } from '@shared/group-by'
import type { Node } from 'web-tree-sitter'
import { byPosition, childrenOf, type Reader, textOf, type TopLevel } from '../reader'

const TYPES = ['class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration']
const VARIABLES = ['formal_parameter', 'enhanced_for_statement', 'local_variable_declaration', 'field_declaration']

function readType(type: Node, top: TopLevel): void {
  const body = type.childForFieldName('body')
  const members = [body, ...childrenOf(body, 'enum_body_declarations')]
  const inherits = childrenOf(type, 'superclass', 'super_interfaces', 'extends_interfaces').length > 0
  // A parent, a record or an annotation may bring a method of any name, with any parameters.
  const isAnnotated = childrenOf(childrenOf(type, 'modifiers')[0], 'annotation', 'marker_annotation').length > 0
  top.names.isOpen ||= inherits || isAnnotated || type.type === 'record_declaration'
  top.declare(textOf(type, 'name'), true)
  for (const method of members.flatMap((one) => childrenOf(one, 'method_declaration'))) {
    const count = childrenOf(method.childForFieldName('parameters'), 'formal_parameter').length
    const isPrivate = childrenOf(method, 'modifiers')[0]?.children.some((word) => word.type === 'private')
    top.declare(textOf(method, 'name'), !isPrivate, inherits ? undefined : byPosition(count))
  }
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

/** A file is a module of its class and that class's methods. */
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
  calls: { method_invocation: 'name' },
  spreads: [],
  isOwn: (isCalled) => isCalled,
}
