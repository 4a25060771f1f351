import { child, membersOf, type Piece, textsOf } from '../piece'
import { commaLists, EARLY, type Item, keyItem, type Rules, valueItem } from './rules'

function specNames(piece: Piece): string[] {
  if (piece.type === 'import_spec') {
    const path = child(piece, 'path')?.text.slice(1, -1) ?? ''
    const name = child(piece, 'name')?.text ?? path.replace(/\/v\d+$/, '').replace(/.*\//, '')
    return [name === '_' || name === '.' ? path : name]
  }
  if (/_(declaration|list)$/.test(piece.type)) return membersOf(piece).flatMap(specNames)
  return textsOf(piece, 'name').filter((name) => name !== '_')
}

function topItem(piece: Piece): Item | undefined {
  if (piece.type === 'function_declaration') return { names: textsOf(piece, 'name') }
  if (piece.type === 'method_declaration') {
    const receiver = /\w+/.exec(textsOf(membersOf(child(piece, 'receiver'))[0], 'type').join())?.[0]
    return { names: [`${receiver}.${textsOf(piece, 'name').join()}`] }
  }
  if (piece.type === 'import_declaration') return { names: specNames(piece), rank: EARLY }
  return /^(const|var|type)_declaration$/.test(piece.type) ? { names: specNames(piece) } : undefined
}

/** Without keys, the values of a struct go by their places, and so do those of a literal whose type is not beside it. */
function elementItem(piece: Piece, list: Piece): Item | undefined {
  if (piece.type === 'keyed_element') return keyItem(piece.children[0])
  const isList = /^(slice|implicit_length_array)_type$/.test(child(list.parent, 'type')?.type ?? '')
  return isList ? valueItem(piece) : undefined
}

export const go: Rules = {
  separators: commaLists('literal_value'),
  itemOf(piece, list) {
    switch (list.type) {
      case 'source_file':
        return topItem(piece)
      case 'const_declaration':
        // With `iota`, or with no value, a constant takes its number from its place.
        if (/\biota\b/.test(list.text) || !membersOf(list).every((spec) => child(spec, 'value'))) return undefined
        return { names: specNames(piece) }
      case 'import_spec_list':
      case 'var_spec_list':
      case 'type_declaration':
        return { names: specNames(piece) }
      case 'field_declaration_list':
      case 'interface_type':
        return child(piece, 'name') ? { names: textsOf(piece, 'name') } : valueItem(piece)
      case 'literal_value':
        return elementItem(piece, list)
      default:
        return undefined
    }
  },
}
