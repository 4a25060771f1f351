import { child, docLines, KEYWORDS_FOLLOW, membersOf, type Piece, textsOf } from '../piece'
import { commaLists, EARLY, type Item, keyItem, type Rules, USUAL, valueItem } from './rules'

const CONSTRUCTOR = /^__(post_)?init__$/

function importedName(name: Piece): string {
  return (child(name, 'alias') ?? name).text
}

function parameterItem(piece: Piece, list: Piece): Item | undefined {
  if (piece.type.endsWith('default_parameter')) return { names: textsOf(piece, 'name') }
  if (piece.type === KEYWORDS_FOLLOW) return { names: [], rank: USUAL + 1 }
  const isKeywordOnly = list.children.some(({ text, start }) => start < piece.start && /^\*(?!\*)/.test(text))
  return isKeywordOnly && !piece.text.startsWith('*') ? { names: [(piece.children[0] ?? piece).text] } : undefined
}

/** A constant of a module, a field of a class, or a field that a constructor sets. */
function assignedItem(assignment: Piece, list: Piece): Item | undefined {
  const [left, right] = [child(assignment, 'left'), child(assignment, 'right')]
  const owner = list.parent
  if (!left || right?.type === 'assignment') return undefined
  const item = { names: [left.text], isAssignment: true }
  if (owner?.type === 'function_definition')
    return CONSTRUCTOR.test(child(owner, 'name')?.text ?? '') && /^self\.\w+$/.test(left.text) ? item : undefined
  if (left.type !== 'identifier' || (owner && owner.type !== 'class_definition')) return undefined
  // In a data class, a field with no default must not follow one that has one.
  if (!right) return { ...item, rank: EARLY }
  if (!/(Enum|Flag)\b/.test(child(owner, 'superclasses')?.text ?? '')) return item
  return /\bauto\(/.test(list.text) ? undefined : { ...item, names: [left.text, `= ${right.text}`] }
}

function statementItem(piece: Piece, list: Piece): Item | undefined {
  if (piece.type.endsWith('_definition')) return { names: textsOf(child(piece, 'definition') ?? piece, 'name') }
  if (piece.type === 'type_alias_statement') return { names: textsOf(piece, 'left') }
  if (/^(future_)?import/.test(piece.type)) {
    const names = piece.children.filter(({ field }) => field === 'name').map(importedName)
    const rank = piece.type.startsWith('future') ? EARLY - 1 : EARLY
    return names.length > 0 ? { names, rank } : undefined
  }
  const [inner] = piece.type === 'expression_statement' ? piece.children : [piece]
  return inner?.type === 'assignment' ? assignedItem(inner, list) : undefined
}

/** A tuple is a record, whose places have meanings, unless it is a constant, or a class's list of names such as `fields`. */
function isConstantTuple(tuple: Piece): boolean {
  const { parent } = tuple
  if (parent?.type !== 'assignment') return false
  const isField = parent.parent?.parent?.parent?.type === 'class_definition'
  if (isField && membersOf(tuple).every(({ type }) => type === 'string')) return true
  return /^(__\w+__|[A-Z_\d]+)$/.test(child(parent, 'left')?.text ?? '')
}

export const python: Rules = {
  separators: commaLists('parameters', 'argument_list', 'list', 'set', 'tuple', 'dictionary', 'import_from_statement'),
  isIndented: true,
  split({ type, start, end, children: [first, second] }, source) {
    const isDocstring = type === 'expression_statement' && first?.type === 'string' && !second
    return isDocstring ? docLines(source, start, end) : undefined
  },
  itemOf(piece, list) {
    switch (list.type) {
      case 'module':
      case 'block':
        return statementItem(piece, list)
      case 'import_from_statement':
        return piece.field === 'name' ? { names: [importedName(piece)] } : undefined
      case 'parameters':
        return parameterItem(piece, list)
      case 'argument_list':
        return piece.type === 'keyword_argument' ? { names: textsOf(piece, 'name') } : undefined
      case 'dictionary':
        return piece.type === 'pair' ? keyItem(child(piece, 'key')) : undefined
      case 'tuple':
        return isConstantTuple(list) ? valueItem(piece) : undefined
      default:
        return list.type === 'list' || list.type === 'set' ? valueItem(piece) : undefined
    }
  },
}
