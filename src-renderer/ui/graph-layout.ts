import { dependentsOf, type Needs, roundsOf } from '@shared/dependencies'

/** In rem. */
export interface NodeSize {
  width: number
  height: number
  columnGap: number
  rowGap: number
}

export interface Place {
  x: number
  y: number
}

export interface GraphLayout {
  places: Map<string, Place>
  width: number
  height: number
  /** Nodes with no dependency either way, which the drawing leaves out. */
  apart: string[]
  /** Nodes that are in a cycle, or depend on a cycle. They share the last column. */
  unordered: string[]
}

/** Columns from left to right, each node to the right of all that it needs. */
export function layOut(needs: Needs, node: NodeSize): GraphLayout {
  const dependents = dependentsOf(needs)
  const isLinked = (name: string): boolean => Boolean(needs.get(name)?.length || dependents.get(name)?.length)
  const rounds = roundsOf(needs)
  const ordered = new Set(rounds.flat())
  const unordered = [...needs.keys()].filter((name) => !ordered.has(name))
  const columns = [...rounds, unordered].map((round) => round.filter(isLinked)).filter((round) => round.length > 0)
  const rows = Math.max(0, ...columns.map((column) => column.length))
  const step = { x: node.width + node.columnGap, y: node.height + node.rowGap }
  const places = new Map<string, Place>()
  // Each node stands about level with what it needs, so that few lines cross.
  const levelOf = (name: string): number => {
    const levels = (needs.get(name) ?? []).flatMap((needed) => places.get(needed)?.y ?? [])
    return levels.reduce((sum, level) => sum + level, 0) / Math.max(1, levels.length)
  }
  for (const [index, column] of columns.entries())
    for (const [row, name] of column.toSorted((a, b) => levelOf(a) - levelOf(b)).entries())
      places.set(name, { x: index * step.x, y: (row + Math.floor((rows - column.length) / 2)) * step.y })
  const apart = [...needs.keys()].filter((name) => !isLinked(name))
  return { places, width: columns.length * step.x - node.columnGap / 2, height: rows * step.y, apart, unordered }
}

/** An SVG path from a node to a node that needs it. */
export function edgeBetween(from: Place, to: Place, node: NodeSize): string {
  const [startX, startY, endY] = [from.x + node.width, from.y + node.height / 2, to.y + node.height / 2]
  const bend = node.columnGap / 2
  if (from.x === to.x)
    return `M${startX} ${startY}C${startX + bend} ${startY} ${startX + bend} ${endY} ${startX} ${endY}`
  if (to.x - startX <= node.columnGap)
    return `M${startX} ${startY}C${startX + bend} ${startY} ${to.x - bend} ${endY} ${to.x} ${endY}`
  // The line passes other columns in the gap under its own row, so that it touches no node there.
  const laneY = from.y + node.height + node.rowGap / 2
  const out = `C${startX + bend} ${startY} ${startX + bend} ${laneY} ${startX + 2 * bend} ${laneY}`
  return `M${startX} ${startY}${out}H${to.x - 2 * bend}C${to.x - bend} ${laneY} ${to.x - bend} ${endY} ${to.x} ${endY}`
}
