import { dependentsOf, type Needs, reachable } from '@shared/dependencies'
import type { ReactNode } from 'react'
import { edgeBetween, layOut, type NodeSize } from '../../ui/graph-layout'
import './order.css'

interface Ordered {
  task: string
  after: readonly string[]
}

/** The sets of tasks that an order links, each by itself, so that unrelated lines never cross. */
export function chainsOf(tasks: readonly Ordered[]): Needs[] {
  const known = new Set(tasks.map(({ task }) => task))
  const needs: Needs = new Map(tasks.map(({ task, after }) => [task, after.filter((other) => known.has(other))]))
  const links = new Map([...dependentsOf(needs)].map(([task, next]) => [task, [...next, ...(needs.get(task) ?? [])]]))
  const chains: Needs[] = []
  for (const task of known) {
    const chain = [...reachable(links, [task])]
    for (const member of chain) known.delete(member)
    if (chain.length > 1) chains.push(new Map(chain.map((member) => [member, needs.get(member) ?? []])))
  }
  return chains
}

const ARROWHEAD = 'm-0.3 -0.2 l0.3 0.2 l-0.3 0.2'

interface OrderGraphProps {
  chain: Needs
  size: NodeSize
  /** The content of a task's box. */
  children: (task: string) => ReactNode
}

/** Each task stands to the right of those that it comes after. */
export function OrderGraph({ chain, size, children }: OrderGraphProps): ReactNode {
  const { places, width, height } = layOut(chain, size)
  const edges = [...places].flatMap(([task, to]) =>
    (chain.get(task) ?? []).flatMap((before) => {
      const from = places.get(before)
      return from ? [<path key={`${before} ${task}`} d={edgeBetween(from, to, size) + ARROWHEAD} />] : []
    }),
  )
  return (
    <div className="order-graph">
      <svg viewBox={`0 0 ${width} ${height}`} style={{ width: `${width}rem`, height: `${height}rem` }} aria-hidden>
        {edges}
      </svg>
      {[...places].map(([task, { x, y }]) => (
        <div
          key={task}
          className="order-node"
          style={{ left: `${x}rem`, top: `${y}rem`, width: `${size.width}rem`, height: `${size.height}rem` }}
        >
          {children(task)}
        </div>
      ))}
    </div>
  )
}
