import type { CheckResult } from '@shared/changesets'
import type { ReactNode } from 'react'
import { AnsiOutput } from '../../ui/ansi-output'
import { StatusBadge } from '../../ui/badge'
import { visible } from '../../ui/format'
import { Section } from '../../ui/layout'
import { ItemLink } from '../item-link'

/** The results of a changeset's gates, with the output that its agent was given. */
export function CheckResults({ checks }: { checks: readonly CheckResult[] }): ReactNode {
  return checks.map(({ name, project = '.', passed, cancelled, output, call }) => (
    <Section
      key={`${name} ${project}`}
      title={visible(project === '.' ? name : `${name} in ${project}`)}
      actions={
        <>
          {call && <ItemLink kind="check" id={call} text="the run" />}
          <StatusBadge status={cancelled ? 'cancelled' : passed ? 'passed' : 'failed'} />
        </>
      }
    >
      {output && <AnsiOutput label={`Output of ${name}`} text={output} />}
    </Section>
  ))
}
