import { allIn, child, type Piece } from '../piece'
import { commaLists, EARLY, type Item, keyItem, type Rules, USUAL, valueItem } from './rules'

const DEEPEST_HEADING = 6

export const json: Rules = {
  separators: commaLists('object', 'array'),
  itemOf(piece, list) {
    if (list.type === 'object') return keyItem(child(piece, 'key'))
    return list.type === 'array' ? valueItem(piece) : undefined
  },
}

function yamlItem(piece: Piece, list: Piece): Item | undefined {
  if (list.type.endsWith('_sequence')) return valueItem(piece)
  const key = list.type.endsWith('_mapping') ? child(piece, 'key') : undefined
  return key?.text === '<<' ? undefined : keyItem(key)
}

export const yaml: Rules = {
  separators: commaLists('flow_mapping', 'flow_sequence'),
  isIndented: true,
  itemOf(piece, list) {
    const item = yamlItem(piece, list)
    const anchors = item && piece.text.includes('&') ? allIn(piece).filter(({ type }) => type === 'anchor') : []
    return item && { names: [...item.names, ...anchors.map(({ text }) => text)] }
  },
}

export const markdown: Rules = {
  separators: new Map(),
  itemOf({ type, text, section = '' }) {
    if (type === 'heading') {
      // What is added to the section above must not come to stand under the other side's new heading.
      const depth = /^#+/.exec(text)?.[0].length ?? (text.endsWith('=') ? 1 : 2)
      return { names: [`${section}\n${text}`], rank: USUAL + DEEPEST_HEADING - depth }
    }
    if (type === 'definition') return { names: [text.slice(0, text.indexOf(']:')).toLowerCase()], rank: EARLY }
    // A list may give all its items the number 1.
    if (type === 'listItem') return { names: [`${section}\n${/^(?!1\D)\d+/.exec(text)?.[0] ?? text}`], rank: EARLY }
    return type === 'marker' ? undefined : { names: [], rank: EARLY }
  },
}
