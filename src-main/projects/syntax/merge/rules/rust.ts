import { child, membersOf, type Piece, pieceOf, textsOf } from '../piece'
import { commaLists, EARLY, type Item, keyItem, type Rules, valueItem } from './rules'

function usedNames(piece: Piece | undefined): string[] {
  if (!piece) return []
  if (piece.type === 'use_list') return membersOf(piece).flatMap(usedNames)
  if (piece.type === 'scoped_use_list') return usedNames(child(piece, 'list'))
  const name = (child(piece, 'alias') ?? child(piece, 'name') ?? piece).text
  return name === '_' || name === 'self' ? [] : [name]
}

function declaredItem(piece: Piece): Item | undefined {
  if (piece.type === 'use_declaration') return { names: usedNames(child(piece, 'argument')), rank: EARLY }
  if (piece.type === 'impl_item') {
    const [type, trait] = [textsOf(piece, 'type').join(), child(piece, 'trait')]
    const methods = membersOf(child(piece, 'body')).flatMap((one) => textsOf(one, 'name'))
    return { names: trait ? [`${trait.text} for ${type}`] : methods.map((name) => `${type}::${name}`) }
  }
  const isDeclaration = /_item$|^(macro_definition|associated_type|extern_crate_declaration)$/.test(piece.type)
  return isDeclaration && child(piece, 'name') ? { names: textsOf(piece, 'name') } : undefined
}

/** A variant's place is its number, unless it has a value or the enum holds data and so cannot be cast. */
function variantItem(piece: Piece, list: Piece): Item | undefined {
  const variants = membersOf(list)
  if (variants.every((one) => child(one, 'value')))
    return { names: [...textsOf(piece, 'name'), `= ${textsOf(piece, 'value').join()}`] }
  const holdsData = variants.some((one) => child(one, 'body')) && !variants.some((one) => child(one, 'value'))
  return holdsData ? { names: textsOf(piece, 'name') } : undefined
}

/** Each side would have counted only its own items into the length of an array's type. */
function hasFixedLength({ parent }: Piece): boolean {
  const declaration = parent?.type === 'reference_expression' ? parent.parent : parent
  return child(declaration, 'type')?.text.includes(';') ?? false
}

/** The parser leaves the inside of `vec![...]` and `derive(...)` as tokens. */
function elementsOf({ children }: Piece, source: string): Piece[] {
  const pieces: Piece[] = []
  for (const [index, token] of children.entries()) {
    const last = pieces.at(-1)
    if (index === 0 || index === children.length - 1 || token.type.endsWith('comment')) pieces.push(token)
    else if (last?.type === 'element' && !/[,;]/.test(source.slice(last.end, token.start)))
      pieces[pieces.length - 1] = pieceOf(source, 'element', last.start, token.end)
    else pieces.push(pieceOf(source, 'element', token.start, token.end))
  }
  return pieces
}

export const rust: Rules = {
  separators: new Map([
    ...commaLists('use_list', 'field_declaration_list', 'field_initializer_list', 'enum_variant_list'),
    ...commaLists('array_expression', 'token_tree'),
  ]),
  split(piece, source) {
    const before = source.slice(Math.max(0, piece.start - 7), piece.start)
    const isList = piece.type === 'token_tree' && /\b(vec!|derive)$/.test(before)
    return isList && !piece.text.includes(';') ? elementsOf(piece, source) : undefined
  },
  itemOf(piece, list) {
    switch (list.type) {
      case 'source_file':
      case 'declaration_list':
      case 'block':
        return declaredItem(piece)
      case 'use_list':
        return { names: usedNames(piece) }
      case 'field_declaration_list':
        return keyItem(child(piece, 'name'))
      case 'field_initializer_list':
        return piece.type === 'base_field_initializer' ? undefined : keyItem(membersOf(piece)[0])
      case 'enum_variant_list':
        return variantItem(piece, list)
      case 'array_expression':
        return hasFixedLength(list) || child(list, 'length') ? undefined : valueItem(piece)
      default:
        return piece.type === 'element' ? valueItem(piece) : undefined
    }
  },
}
