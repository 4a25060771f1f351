import { child, membersOf, type Piece, textsOf } from '../piece'
import { commaLists, EARLY, type Item, keyItem, type Rules, valueItem } from './rules'

const BODY = /^(program|(class|interface|annotation_type)_body|enum_body_declarations)$/
const LIST_FACTORY = /^(List\.of|Set\.of|Arrays\.asList|Map\.ofEntries)\s*\(/

function memberItem(piece: Piece): Item | undefined {
  if (piece.type === 'import_declaration')
    return { names: [/(\w+)\s*;$/.exec(piece.text)?.[1] ?? piece.text], rank: EARLY }
  if (piece.type === 'field_declaration' || piece.type === 'constant_declaration')
    return { names: membersOf(piece).flatMap((one) => (one.field === 'declarator' ? textsOf(one, 'name') : [])) }
  // A field and a method may have one name.
  const name = piece.type.endsWith('_declaration') ? child(piece, 'name')?.text : undefined
  return name === undefined ? undefined : { names: [child(piece, 'parameters') ? `${name}()` : name] }
}

export const java: Rules = {
  separators: commaLists(
    'array_initializer',
    'element_value_array_initializer',
    'annotation_argument_list',
    'argument_list',
    'enum_body',
  ),
  itemOf(piece, list) {
    switch (list.type) {
      case 'array_initializer':
      case 'element_value_array_initializer':
        return valueItem(piece)
      case 'argument_list':
        return LIST_FACTORY.test(list.parent?.text ?? '') ? valueItem(piece) : undefined
      case 'annotation_argument_list':
        return keyItem(child(piece, 'key'))
      case 'enum_body':
        // A constant with no value of its own is known by its ordinal, which is its place.
        return child(piece, 'arguments') && { names: [...textsOf(piece, 'name'), ...textsOf(piece, 'arguments')] }
      default:
        return BODY.test(list.type) ? memberItem(piece) : undefined
    }
  },
}
