import { impactOf, type Needs } from '@shared/dependencies'
import type { ChangedFile, RepoFacts, RepoRow } from '@shared/repos'
import { CircleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { ItemLink } from '../../entities/item-link'
import { SyncSection } from '../../entities/project/freshness'
import { stateLabel } from '../../ui/badge'
import { formatCount, visible } from '../../ui/format'
import { Details, Facts, Scroll, Section } from '../../ui/layout'
import { Callout } from '../../ui/states'
import { RelativeTime } from '../../ui/time'
import { ProjectName, Tags } from './project-list'

const STAGED: Record<ChangedFile['staged'], string> = { yes: 'staged', partly: 'partly staged', no: '' }

function links(names: readonly string[]): ReactNode {
  return (
    names.length > 0 && (
      <span className="repositories-links">
        {names.map((name) => (
          <ItemLink key={name} kind="project" id={name} />
        ))}
      </span>
    )
  )
}

function upstreamOf({ upstream, ahead, behind }: RepoFacts): string {
  if (upstream === null) return 'None'
  return visible(
    ahead + behind === 0
      ? `In step with ${upstream} as last fetched`
      : `${ahead} ahead of ${upstream}, ${behind} behind`,
  )
}

export function ProjectDetails(props: { row: RepoRow; needs: Needs; onClose: () => void }): ReactNode {
  const { row, needs, onClose } = props
  const { facts, files = [] } = row
  const last = facts?.last_commit
  const { direct, transitive } = impactOf(needs, row.name)
  const problem = row.error ?? row.skipped
  return (
    <Details label="Project details" title={<ProjectName name={row.name} />} onClose={onClose}>
      <Scroll label="About this project">
        {problem !== undefined && (
          <Callout tone={row.error === undefined ? 'neutral' : 'danger'} icon={CircleAlert}>
            <p className="prose">{visible(problem)}</p>
          </Callout>
        )}
        <Facts
          facts={{
            Folder: <code>{visible(row.path || '.')}</code>,
            Branch: facts && <code>{visible(facts.branch ?? '(detached)')}</code>,
            Upstream: facts && upstreamOf(facts),
            'Last commit': last && (
              <>
                {visible(last.subject)}{' '}
                <span className="faint">
                  <code>{last.commit.slice(0, 8)}</code>, <RelativeTime at={last.at} />
                </span>
              </>
            ),
            Tags: row.tags.length > 0 && <Tags tags={row.tags} />,
            'Built with': facts?.languages.join(', '),
          }}
        />
        <SyncSection project={row.name} />
        {row.needs.length + direct.length > 0 && (
          <Section title="Dependencies">
            <Facts facts={{ Needs: links(row.needs), 'Needed by': links(direct), 'Also affects': links(transitive) }} />
          </Section>
        )}
        {facts?.dirty && (
          <Section title="Uncommitted changes">
            <ul className="repositories-files">
              {files.map(({ path, status, staged }) => (
                <li key={`${status} ${path}`} className="row">
                  <span className="soft">{stateLabel(status)}</span>
                  <span className="grow truncate mono" title={visible(path)}>
                    {visible(path)}
                  </span>
                  <span className="faint">{STAGED[staged]}</span>
                </li>
              ))}
            </ul>
            {facts.changes > files.length && (
              <p className="faint">And {formatCount(facts.changes - files.length)} more.</p>
            )}
          </Section>
        )}
      </Scroll>
    </Details>
  )
}
