import type { Node } from 'web-tree-sitter'
import type { Declaration, Names, Origin, Signature } from './names'

/** What a file's declarations and imports say, gathered before its uses are looked for. */
export class TopLevel {
  readonly names: Names = { declared: new Map(), stars: [], isOpen: false, uses: [] }
  /** By the name that this file has for each. */
  readonly imports = new Map<string, Origin>()
  /** Names that stand for a whole module. */
  readonly modules = new Map<string, string>()
  /** Names that may mean something else somewhere in the file. */
  readonly unsure = new Set<string>()

  /** A second declaration of a name is an overload. */
  declare(name: string, isExported: boolean, signature?: Signature): void {
    const known = this.names.declared.get(name)
    const isCallable = signature && (!known || known.signatures.length > 0)
    const signatures = isCallable ? [...(known?.signatures ?? []), signature] : []
    this.names.declared.set(name, { isExported: isExported || (known?.isExported ?? false), signatures })
  }

  /** An import fails on a missing name even if nothing else uses it. */
  import(local: string, origin: Origin, isExported: boolean): void {
    this.imports.set(local, origin)
    this.passOn(local, origin, isExported)
  }

  passOn(name: string, forward: Origin, isExported: boolean): void {
    const declaration: Declaration = { isExported, signatures: [], forward }
    this.names.declared.set(name, declaration)
    this.names.uses.push({ ...forward, line: '' })
  }
}

/** By the type of a node's parent: the field that the node is in, or true for any. */
export type Places = Record<string, string | true>

/** One language's way to declare, import and use names. */
export interface Reader {
  readTop(root: Node, top: TopLevel): void
  /** The types of node that can name something. */
  references: string[]
  /** Where such a node makes a local name. */
  binders: Places
  /** Where it is a label, which names nothing here. */
  labels: Places
  /** The types of `a.b`, with the fields of `a` and of `b`. */
  members: Record<string, [object: string, member: string]>
  /** The types of call, with the field of what is called. */
  calls: Record<string, string>
  /** Arguments that stand for any number. */
  spreads: string[]
  /** Between the parts of a module's name, where a module's member may be a module too. */
  separator?: string
  /** Whether a bare name is one of the file's own module. By default, if the file declares it. */
  isOwn?(isCalled: boolean): boolean
}

export function textOf(node: Node | null | undefined, field: string): string {
  return node?.childForFieldName(field)?.text ?? ''
}

export function childrenOf(node: Node | null | undefined, ...types: string[]): Node[] {
  return node?.namedChildren.filter(({ type }) => types.includes(type)) ?? []
}

export function unquoted(node: Node | null | undefined): string {
  return node?.text.slice(1, -1) ?? ''
}

/** For languages where a call names no parameter. */
export function byPosition(count: number): Signature {
  return { positional: Array.from({ length: count }, () => ''), named: [] }
}
