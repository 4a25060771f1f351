import { foldersAbove } from '@shared/paths'

/** One holder's interest in one path. */
export interface Mark<Holder> {
  holder: Holder
  path: string
  claimed: boolean
  /** The holder has changed this file, and not only named it. */
  changed: boolean
  folder: boolean
  /** When the mark took this form, on a clock that never repeats. */
  since: number
}

export type MarkForm = Pick<Mark<unknown>, 'claimed' | 'changed' | 'folder'>

/** A path of the tree. The counts let a crowd be described without a look at its members. */
export class PathNode<Holder> {
  readonly marks = new Map<Holder, Mark<Holder>>()
  /** How many marks each holder has here or below. */
  readonly within = new Map<Holder, number>()
  readonly children = new Set<PathNode<Holder>>()
  claimsHere = 0
  claimsWithin = 0
  newestClaimHere = 0
  newestWithin = 0;

  *marksWithin(): Generator<Mark<Holder>> {
    yield* this.marks.values()
    for (const child of this.children) yield* child.marksWithin()
  }
}

/** Who is where. A look-up costs in proportion to the depth of the path, never to the number of holders. */
export class PathIndex<Holder> {
  readonly #nodes = new Map<string, PathNode<Holder>>()
  readonly #held = new Map<Holder, Map<string, Mark<Holder>>>()

  /** The empty path is the root. */
  node(path: string): PathNode<Holder> | undefined {
    return this.#nodes.get(path)
  }

  /** The holders whose path is, holds or lies inside `path`. A holder may come more than once. */
  *holdersAround(path: string): Generator<Holder> {
    yield* this.node(path)?.within.keys() ?? []
    for (const folder of foldersAbove(path)) yield* this.node(folder)?.marks.keys() ?? []
  }

  /** Replaces a holder's marks. Those that stay the same keep their age. */
  set(holder: Holder, forms: ReadonlyMap<string, MarkForm>, now: number): void {
    const held = this.#held.get(holder) ?? new Map<string, Mark<Holder>>()
    for (const [path, mark] of held) {
      const form = forms.get(path)
      if (form?.claimed === mark.claimed && form.folder === mark.folder) mark.changed = form.changed
      else if (held.delete(path)) this.#remove(mark)
    }
    for (const [path, form] of forms) {
      if (held.has(path)) continue
      const mark = { holder, path, ...form, since: now }
      held.set(path, mark)
      this.#add(mark)
    }
    if (held.size > 0) this.#held.set(holder, held)
    else this.#held.delete(holder)
  }

  #add(mark: Mark<Holder>): void {
    let parent: PathNode<Holder> | undefined
    for (const path of ['', ...foldersAbove(mark.path), mark.path]) {
      let node = this.#nodes.get(path)
      if (!node) this.#nodes.set(path, (node = new PathNode()))
      parent?.children.add(node)
      node.within.set(mark.holder, (node.within.get(mark.holder) ?? 0) + 1)
      node.newestWithin = Math.max(node.newestWithin, mark.since)
      if (mark.claimed) node.claimsWithin++
      parent = node
    }
    parent?.marks.set(mark.holder, mark)
    if (!parent || !mark.claimed) return
    parent.claimsHere++
    parent.newestClaimHere = Math.max(parent.newestClaimHere, mark.since)
  }

  #remove(mark: Mark<Holder>): void {
    let parent: PathNode<Holder> | undefined
    for (const path of ['', ...foldersAbove(mark.path), mark.path]) {
      const node = this.#nodes.get(path)
      if (!node) return
      const left = (node.within.get(mark.holder) ?? 1) - 1
      if (left > 0) node.within.set(mark.holder, left)
      else node.within.delete(mark.holder)
      if (mark.claimed) node.claimsWithin--
      if (node.within.size === 0 && this.#nodes.delete(path)) parent?.children.delete(node)
      parent = node
    }
    parent?.marks.delete(mark.holder)
    if (parent && mark.claimed) parent.claimsHere--
  }
}
