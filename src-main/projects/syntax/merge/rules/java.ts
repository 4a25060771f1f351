import { child, membersOf, type Piece, pieceOf, textsOf } from '../piece'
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

/** The arguments of `Map.of` are keys and values in turn. */
function entriesOf(list: Piece, source: string): Piece[] | undefined {
  const [open, close, values] = [list.children[0], list.children.at(-1), membersOf(list)]
  if (!open || !close || values.length % 2 > 0 || list.children.length > values.length + 2) return undefined
  const entries = values.flatMap((key, index) => {
    const value = index % 2 === 0 && values[index + 1]
    return value ? pieceOf(source, 'entry', key.start, value.end, [key, value]) : []
  })
  return [open, ...entries, close]
}

export const java: Rules = {
  separators: commaLists(
    'array_initializer',
    'element_value_array_initializer',
    'annotation_argument_list',
    'argument_list',
    'enum_body',
  ),
  split(piece, source) {
    const isMap = piece.type === 'argument_list' && source.endsWith('Map.of', piece.start)
    return isMap ? entriesOf(piece, source) : undefined
  },
  itemOf(piece, list) {
    switch (list.type) {
      case 'array_initializer':
      case 'element_value_array_initializer':
        return valueItem(piece)
      case 'argument_list':
        if (piece.type === 'entry') return keyItem(piece.children[0])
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
