import type { OverlapPair } from '@shared/api/overlaps'
import { type NoticeLevel, rankOf } from '@shared/notices'
import { folderOf } from '@shared/paths'
import type { SessionView } from '@shared/sessions'
import { byName } from '../../ui/format'
import { meetsOf } from './pair'

export interface TreeNode {
  path: string
  /** Several parts, where a folder holds only one thing. */
  name: string
  /** The sessions that named, claimed or changed this very path. */
  sessions: SessionView[]
  /** The highest overlap here or below. */
  level?: NoticeLevel
  children: TreeNode[]
}

function higher(a: NoticeLevel | undefined, b: NoticeLevel | undefined): NoticeLevel | undefined {
  return a && b ? (rankOf(a) > rankOf(b) ? a : b) : (a ?? b)
}

function settle(node: TreeNode): TreeNode {
  const children = node.children
    .map(settle)
    .sort(
      (a, b) =>
        Number(b.level !== undefined) - Number(a.level !== undefined) ||
        Number(b.children.length > 0) - Number(a.children.length > 0) ||
        byName(a.name, b.name),
    )
  // A crowded path has no pairs, so its level is taken from the crowd.
  const own = higher(node.level, node.sessions.length > 1 && children.length === 0 ? 'same_file' : undefined)
  const [only] = children
  if (node.path !== '' && node.sessions.length === 0 && children.length === 1 && only) {
    return { ...only, name: `${node.name}/${only.name}` }
  }
  return { ...node, children, level: children.reduce((level, child) => higher(level, child.level), own) }
}

/** The paths that live sessions are in, as a tree. Overlaps come first, and folders before files. */
export function buildTree(sessions: readonly SessionView[], pairs: readonly OverlapPair[]): TreeNode {
  const root: TreeNode = { path: '', name: '', sessions: [], children: [] }
  const nodes = new Map([['', root]])
  const nodeAt = (path: string): TreeNode => {
    const known = nodes.get(path)
    if (known) return known
    const node = { path, name: path.slice(path.lastIndexOf('/') + 1), sessions: [], children: [] }
    nodes.set(path, node)
    nodeAt(folderOf(path)).children.push(node)
    return node
  }
  for (const session of sessions) {
    for (const path of new Set([...session.paths, ...session.claims, ...session.changed]))
      nodeAt(path).sessions.push(session)
  }
  for (const { path, level } of pairs.flatMap(({ sides }) => sides).flatMap(meetsOf)) {
    const node = nodes.get(path)
    if (node) node.level = higher(node.level, level)
  }
  return settle(root)
}

export interface TreeRow {
  node: TreeNode
  depth: number
  open: boolean
}

/** The rows in sight, top to bottom. */
export function treeRows(node: TreeNode, isOpen: (node: TreeNode) => boolean, depth = 0): TreeRow[] {
  return node.children.flatMap((child) => {
    const open = isOpen(child)
    return [{ node: child, depth, open }, ...(open ? treeRows(child, isOpen, depth + 1) : [])]
  })
}

/** The sessions at a node or below it. */
export function sessionsIn(node: TreeNode): SessionView[] {
  return [...new Set([...node.sessions, ...node.children.flatMap(sessionsIn)])]
}
