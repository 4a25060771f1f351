import { Failure } from '@shared/failure'
import { parseQuery } from '@shared/repo-query'
import type { RepoFacts, RepoRow } from '@shared/repos'
import { ArrowDown, ArrowUp, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { SyncCell, useFreshness } from '../../entities/project/freshness'
import { Badge, StatusBadge } from '../../ui/badge'
import { plural, visible } from '../../ui/format'
import { List } from '../../ui/list'
import { EmptyState } from '../../ui/states'
import { RelativeTime } from '../../ui/time'

export function ProjectName({ name }: { name: string }): ReactNode {
  return name === '.' ? 'Workspace root' : visible(name)
}

export function Tags({ tags }: { tags: readonly string[] }): ReactNode {
  return (
    <span className="repositories-tags">
      {[...new Set(tags)].map((tag) => (
        <Badge key={tag}>{visible(tag)}</Badge>
      ))}
    </span>
  )
}

function Changes({ row: { facts, error, skipped } }: { row: RepoRow }): ReactNode {
  if (error !== undefined) return <StatusBadge bare status="error" label="Unusable" />
  if (skipped !== undefined) return <span className="faint">Not cloned</span>
  if (!facts) return <span className="faint">…</span>
  if (!facts.dirty) return <span className="faint">Clean</span>
  return <StatusBadge bare status="changed" tone="warn" label={plural(facts.changes, 'file')} />
}

/** `unsynced` says that the last fetch failed, so the remote may have gone on. */
function Distance({ facts, unsynced }: { facts: RepoFacts; unsynced: boolean }): ReactNode {
  const { upstream, ahead, behind } = facts
  if (upstream === null) return <span className="faint">None</span>
  if (ahead + behind === 0) return <span className="faint">{unsynced ? 'Not known' : 'In step'}</span>
  return (
    <span className="repositories-distance number" role="img" aria-label={`${ahead} ahead, ${behind} behind`}>
      {ahead > 0 && (
        <span title={`${ahead} ahead`}>
          <ArrowUp />
          {ahead}
        </span>
      )}
      {behind > 0 && (
        <span title={`${behind} behind`}>
          <ArrowDown />
          {behind}
        </span>
      )}
    </span>
  )
}

interface ProjectListProps {
  rows: readonly RepoRow[]
  selected?: string
  onSelect: (name: string | undefined) => void
  marked: ReadonlySet<string>
  onMark: (names: ReadonlySet<string>) => void
}

export function ProjectList({ rows, ...selection }: ProjectListProps): ReactNode {
  const synced = new Map(useFreshness().map((state) => [state.project, state]))
  const isUnsynced = ({ name, fetch_failed = false }: RepoRow): boolean =>
    synced.has(name) ? synced.get(name)?.error !== undefined : fetch_failed
  return (
    <List
      {...selection}
      label="Projects"
      className={synced.size > 0 ? 'repositories-list repositories-synced' : 'repositories-list'}
      items={rows}
      keyOf={(row) => row.name}
      columns="var(--repositories-columns)"
      header={
        <>
          <span>Project</span>
          <span>Branch</span>
          <span>Changes</span>
          <span>Upstream</span>
          {synced.size > 0 && <span>Synced</span>}
          <span className="repositories-wide">Tags</span>
          <span className="repositories-widest">Last commit</span>
        </>
      }
      empty={
        <EmptyState icon={SearchX} title="No project matches">
          Type part of a name, or a query such as dirty:true AND tag:backend.
        </EmptyState>
      }
    >
      {(row) => (
        <>
          <strong className="truncate">
            <ProjectName name={row.name} />
          </strong>
          <span className="truncate soft">{row.facts && visible(row.facts.branch ?? '(detached)')}</span>
          <Changes row={row} />
          <span>{row.facts && <Distance facts={row.facts} unsynced={isUnsynced(row)} />}</span>
          {synced.size > 0 && <SyncCell state={synced.get(row.name)} />}
          <span className="repositories-wide truncate">
            <Tags tags={row.tags} />
          </span>
          <span className="repositories-widest faint">
            {row.facts?.last_commit && (
              <span className="row">
                <span className="grow truncate">{visible(row.facts.last_commit.subject)}</span>
                <RelativeTime at={row.facts.last_commit.at} />
              </span>
            )}
          </span>
        </>
      )}
    </List>
  )
}

/** Text with a colon is a query; any other is part of a name. A query that is wrong so far hides nothing. */
export function filterRows(rows: readonly RepoRow[], text: string): { shown: readonly RepoRow[]; error?: Failure } {
  const part = text.trim().toLowerCase()
  if (!part.includes(':')) return { shown: rows.filter((row) => row.name.toLowerCase().includes(part)) }
  try {
    const matches = parseQuery(text)
    return { shown: rows.filter(({ facts, tags }) => matches({ ...facts, tags }, Date.now())) }
  } catch (error) {
    if (error instanceof Failure) return { shown: rows, error }
    throw error
  }
}
