import type { ChangesetView } from '@shared/changesets'
import type { ReactNode } from 'react'
import { AnsiOutput } from '../../ui/ansi-output'
import { StatusBadge } from '../../ui/badge'
import { visible } from '../../ui/format'
import { Scroll, Section } from '../../ui/layout'
import { ItemLink } from '../item-link'

/** The results of a changeset's gates, with the output that its agent was given. */
export function FailedChecks({ changeset }: { changeset: ChangesetView }): ReactNode {
  return (
    <Scroll label="Checks">
      {changeset.checks?.map(({ name, project = '.', passed, output, call }) => (
        <Section
          key={`${name} ${project}`}
          title={visible(project === '.' ? name : `${name} in ${project}`)}
          actions={
            <>
              {call && (
                <ItemLink kind="check" id={call}>
                  the run
                </ItemLink>
              )}
              <StatusBadge status={passed ? 'passed' : 'failed'} />
            </>
          }
        >
          {output && <AnsiOutput label={`Output of ${name}`} text={output} />}
        </Section>
      ))}
    </Scroll>
  )
}
