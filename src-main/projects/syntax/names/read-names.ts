import type { Node } from 'web-tree-sitter'
import type { Grammar } from '../languages'
import { readTree } from '../trees'
import type { Call, Names, Use } from './names'
import { type Places, type Reader, textOf, TopLevel } from './reader'
import { go } from './readers/go'
import { java } from './readers/java'
import { python } from './readers/python'
import { rust } from './readers/rust'
import { script } from './readers/script'

const READERS = { typescript: script, tsx: script, javascript: script, python, go, rust, java }
export type CodeGrammar = Grammar & keyof typeof READERS

// Enough to tell two lines apart, and little of a minified file.
const MAX_LINE_LENGTH = 200
const MAX_USES = 10_000

/** Nothing for a text with mistakes, as while it is being typed. */
export function readNames({ grammar, text }: { grammar: CodeGrammar; text: string }): Promise<Names | undefined> {
  const reader = READERS[grammar]
  const lines = text.split('\n')
  return readTree(grammar, text, (root) => {
    if (root.hasError) return undefined
    const top = new TopLevel()
    reader.readTop(root, top)
    for (const statement of root.namedChildren) {
      for (const [node, use] of usesIn(statement, reader, top)) {
        if (top.names.uses.length >= MAX_USES) return undefined
        const line = (lines[node.startPosition.row] ?? '').trim().slice(0, MAX_LINE_LENGTH)
        top.names.uses.push({ ...use, line })
      }
    }
    return top.names
  })
}

function isIn(places: Places, node: Node): boolean {
  const { parent } = node
  const field = parent ? places[parent.type] : undefined
  return (
    field === true || (field !== undefined && !!parent?.childrenForFieldName(field).some(({ id }) => id === node.id))
  )
}

/** A name that is made anywhere in a top-level statement may mean something else all through it, so it is left out. */
function* usesIn(statement: Node, reader: Reader, top: TopLevel): Generator<[Node, Omit<Use, 'line'>]> {
  const { imports, modules, names } = top
  const isKnown = ({ text }: Node): boolean => !!reader.isOwn || modules.has(text) || names.declared.has(text)
  const nodes = statement.descendantsOfType(reader.references).filter(isKnown)
  const local = new Set(nodes.filter((node) => isIn(reader.binders, node)).map(({ text }) => text))
  for (const node of nodes) {
    const name = node.text
    if (local.has(name) || top.unsure.has(name) || isIn(reader.labels, node) || isMember(reader, node)) continue
    const [origin, module, call] = [imports.get(name), modules.get(name), callOf(reader, node)]
    if (origin) yield [node, { ...origin, call }]
    if (module !== undefined) yield* membersOf(reader, node, module)
    else if (!origin && (reader.isOwn?.(call !== undefined) ?? true)) yield [node, { from: '', name, call }]
  }
}

function isMember({ members }: Reader, node: Node): boolean {
  const { parent } = node
  const [object, member] = (parent && members[parent.type]) ?? []
  return !!object && !!member && parent?.childForFieldName(member)?.id === node.id && !!parent.childForFieldName(object)
}

function* membersOf(reader: Reader, node: Node, from: string): Generator<[Node, Omit<Use, 'line'>]> {
  const { parent } = node
  const [object, field] = (parent && reader.members[parent.type]) ?? []
  const member = object && field && parent?.childForFieldName(object)?.id === node.id && parent.childForFieldName(field)
  if (!parent || !member) return
  yield [member, { from, name: member.text, call: callOf(reader, parent) ?? callOf(reader, member) }]
  if (reader.separator) yield* membersOf(reader, parent, from + reader.separator + member.text)
}

function callOf({ calls, spreads }: Reader, node: Node): Call | undefined {
  const list = isIn(calls, node) ? node.parent?.childForFieldName('arguments') : undefined
  if (!list?.type.startsWith('argument')) return undefined
  const given = list.namedChildren.filter(({ isExtra }) => !isExtra)
  if (given.some(({ type }) => spreads.includes(type))) return undefined
  const named = given.filter(({ type }) => type === 'keyword_argument').map((one) => textOf(one, 'name'))
  return { positional: given.length - named.length, named }
}
