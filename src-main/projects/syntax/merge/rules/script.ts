import { allIn, child, membersOf, type Piece, textsOf } from '../piece'
import { commaLists, EARLY, type Item, keyItem, type Rules, valueItem } from './rules'

const DECLARATION = /^(function|generator_function|class|abstract_class|interface|type_alias|enum)_declaration$/
const FUNCTION = /^(arrow_function|function_expression)$/

function specifiedName(specifier: Piece): string[] {
  return textsOf(specifier, child(specifier, 'alias') ? 'alias' : 'name')
}

function importedNames(statement: Piece): string[] {
  const clause = statement.children.find(({ type }) => type === 'import_clause')
  if (!clause) return [statement.text]
  return membersOf(clause).flatMap((one) =>
    one.type === 'named_imports' ? membersOf(one).flatMap(specifiedName) : (membersOf(one)[0] ?? one).text,
  )
}

function boundNames(pattern: Piece | undefined): string[] {
  const isName = ({ type }: Piece): boolean => type === 'identifier' || type.startsWith('shorthand_property')
  return pattern ? allIn(pattern).flatMap((one) => (isName(one) ? one.text : [])) : []
}

function declaredNames(piece: Piece): string[] | undefined {
  if (piece.type === 'lexical_declaration' || piece.type === 'variable_declaration')
    return membersOf(piece).flatMap((declarator) => boundNames(child(declarator, 'name')))
  const isDeclaration = DECLARATION.test(piece.type) || /^(function_signature|internal_module|module)$/.test(piece.type)
  if (isDeclaration) return textsOf(piece, 'name')
  const [inner] = piece.type === 'ambient_declaration' || piece.type === 'expression_statement' ? membersOf(piece) : []
  return inner && declaredNames(inner)
}

function exportedNames(statement: Piece): string[] | undefined {
  if (statement.children.some(({ type }) => type === 'default')) return ['default']
  const declaration = child(statement, 'declaration')
  if (declaration) return declaredNames(declaration)
  const [first] = membersOf(statement)
  if (first?.type === 'export_clause') return membersOf(first).flatMap(specifiedName)
  if (first?.type === 'namespace_export') return membersOf(first).map(({ text }) => text)
  return first?.field === 'source' ? [`* from ${first.text}`] : undefined
}

function assignedItem(statement: Piece, target: RegExp): Item | undefined {
  const [inner] = statement.type === 'expression_statement' ? statement.children : []
  const left = inner?.type === 'assignment_expression' ? child(inner, 'left')?.text : undefined
  const name = target.exec(left ?? '')?.[0]
  return name === undefined ? undefined : { names: [name.replace(/^module\./, '')], isAssignment: true }
}

function topItem(piece: Piece): Item | undefined {
  if (piece.type === 'import_statement') return { names: importedNames(piece), rank: EARLY }
  const names = piece.type === 'export_statement' ? exportedNames(piece) : declaredNames(piece)
  return names ? { names } : assignedItem(piece, /^(module\.)?exports\.[\w$]+$/)
}

/** Inside a function, a variable is a step of its work. Only functions, types and a constructor's fields are not. */
function innerItem(piece: Piece, owner: Piece | undefined): Item | undefined {
  const isFunction = (declarator: Piece): boolean => FUNCTION.test(child(declarator, 'value')?.type ?? '')
  if (DECLARATION.test(piece.type) || (piece.type === 'lexical_declaration' && membersOf(piece).every(isFunction)))
    return topItem(piece)
  const isConstructor = owner?.type === 'method_definition' && child(owner, 'name')?.text === 'constructor'
  return isConstructor ? assignedItem(piece, /^this\.#?[\w$]+$/) : undefined
}

function parameterItem(piece: Piece): Item | undefined {
  const isOptional = piece.type === 'optional_parameter' || piece.type === 'assignment_pattern' || child(piece, 'value')
  return isOptional ? { names: boundNames(child(piece, 'pattern') ?? child(piece, 'left')) } : undefined
}

function propertyItem(piece: Piece): Item | undefined {
  if (piece.type.startsWith('shorthand_property')) return keyItem(piece)
  return keyItem(piece.children.find(({ field }) => /^(name|key|property|left)$/.test(field ?? '')))
}

/** TypeScript and JavaScript. */
export const script: Rules = {
  separators: new Map([
    ...commaLists('named_imports', 'export_clause', 'formal_parameters', 'array'),
    ...commaLists('object', 'object_pattern', 'enum_body'),
    ['class_body', ''],
    ['interface_body', ''],
    ['object_type', ''],
  ]),
  itemOf(piece, list) {
    switch (list.type) {
      case 'program':
        return topItem(piece)
      case 'statement_block':
        return list.parent?.type.endsWith('module') ? topItem(piece) : innerItem(piece, list.parent)
      case 'named_imports':
      case 'export_clause':
        return { names: specifiedName(piece) }
      case 'formal_parameters':
        return parameterItem(piece)
      case 'array':
        return valueItem(piece)
      case 'enum_body':
        // A member with no value takes its number from its place.
        if (membersOf(list).some(({ type }) => type !== 'enum_assignment')) return undefined
        return { names: [...textsOf(piece, 'name'), `= ${textsOf(piece, 'value').join()}`] }
      case 'jsx_opening_element':
      case 'jsx_self_closing_element':
        return piece.type === 'jsx_attribute' ? keyItem(piece.children[0]) : undefined
      default:
        return script.separators.has(list.type) ? propertyItem(piece) : undefined
    }
  },
}
