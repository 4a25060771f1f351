import { impactOf, type Needs } from '@shared/dependencies'
import type { RepoRow } from '@shared/repos'
import { Network, TriangleAlert } from 'lucide-react'
import { type CSSProperties, type ReactNode, useMemo, useState } from 'react'
import { Dot } from '../../ui/badge'
import { plural, visible } from '../../ui/format'
import { edgeBetween, layOut } from '../../ui/graph-layout'
import { Scroll, Section } from '../../ui/layout'
import { Callout, EmptyState } from '../../ui/states'
import { ProjectName } from './project-list'

const NODE = { width: 9.5, height: 2, columnGap: 3.5, rowGap: 0.75 }

interface GraphProps {
  needs: Needs
  /** The projects that pass the filter. The others are drawn faint, so that no line loses an end. */
  rows: readonly RepoRow[]
  selected?: string
  onSelect: (name: string | undefined) => void
}

function describeImpact(name: string | undefined, direct: number, transitive: number): string {
  if (name === undefined) return 'Choose a project to see what a change to it affects. Each needs those to its left.'
  if (direct === 0) return `Nothing depends on ${visible(name)}.`
  const further = transitive > 0 ? `, and ${transitive} more through ${direct === 1 ? 'it' : 'them'}` : ''
  return `A change to ${visible(name)} affects ${plural(direct, 'project')} directly${further}.`
}

export function Graph({ needs, rows, selected, onSelect }: GraphProps): ReactNode {
  const { places, width, height, apart, unordered } = useMemo(() => layOut(needs, NODE), [needs])
  const [pointed, point] = useState<string>()
  if (places.size === 0)
    return (
      <EmptyState icon={Network} title="No project depends on another">
        Give a project <code>depends_on: [other]</code> in <code>.meta.yaml</code>. Builds then run in that order, and
        this drawing shows what a change affects.
      </EmptyState>
    )
  const source = pointed ?? selected
  const { direct, transitive } = source === undefined ? { direct: [], transitive: [] } : impactOf(needs, source)
  const impact = new Map([
    [source, 'source'],
    ...direct.map((name) => [name, 'direct'] as const),
    ...transitive.map((name) => [name, 'transitive'] as const),
  ])
  const shown = new Map(rows.map((row) => [row.name, row]))
  const node = (name: string, style?: CSSProperties): ReactNode => (
    <button
      key={name}
      type="button"
      className="repositories-node"
      style={{ width: `${NODE.width}rem`, height: `${NODE.height}rem`, ...style }}
      title={visible(name)}
      aria-pressed={name === selected}
      data-impact={impact.get(name)}
      data-filtered={!shown.has(name)}
      onClick={() => onSelect(name === selected ? undefined : name)}
      onPointerEnter={() => point(name)}
      onPointerLeave={() => point(undefined)}
    >
      <span className="grow truncate">
        <ProjectName name={name} />
      </span>
      {shown.get(name)?.facts?.dirty && <Dot tone="warn" />}
    </button>
  )
  const edges = [...places].flatMap(([name, to]) =>
    (needs.get(name) ?? []).flatMap((needed) => {
      const from = places.get(needed)
      return from ? [{ key: `${needed}\n${name}`, path: edgeBetween(from, to, NODE), lit: impact.has(needed) }] : []
    }),
  )
  return (
    <Scroll label="Dependency graph">
      <p className="repositories-caption soft truncate">{describeImpact(source, direct.length, transitive.length)}</p>
      {unordered.length > 0 && (
        <Callout tone="danger" icon={TriangleAlert}>
          These have no build order, because of a cycle in <code>depends_on</code>: {visible(unordered.join(', '))}.
        </Callout>
      )}
      <div className="repositories-graph">
        <svg viewBox={`0 0 ${width} ${height}`} style={{ width: `${width}rem`, height: `${height}rem` }} aria-hidden>
          {edges
            .toSorted((a, b) => Number(a.lit) - Number(b.lit))
            .map(({ key, path, lit }) => (
              <path key={key} d={path} data-lit={lit} />
            ))}
        </svg>
        {[...places].map(([name, { x, y }]) => node(name, { left: `${x}rem`, top: `${y}rem` }))}
      </div>
      {apart.length > 0 && (
        <Section title="With no dependencies">
          <div className="repositories-apart">{apart.map((name) => node(name))}</div>
        </Section>
      )}
    </Scroll>
  )
}
