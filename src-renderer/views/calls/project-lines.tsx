import type { ProjectLine } from '@shared/calls'
import { commandLine } from '@shared/command-line'
import { ChevronDown, ChevronRight, TriangleAlert } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { AnsiOutput } from '../../ui/ansi-output'
import { StatusBadge } from '../../ui/badge'
import { visible } from '../../ui/format'
import { Section } from '../../ui/layout'
import { Callout } from '../../ui/states'
import { Duration } from '../../ui/time'

const ORDER: readonly ProjectLine['state'][] = ['failed', 'running', 'cancelled', 'restored', 'queued', 'ok', 'skipped']
// Each open row may hold 64 KiB of output that changes many times a second.
const OPEN_AT_FIRST = 4

function Line({ line, startsOpen }: { line: ProjectLine; startsOpen: boolean }): ReactNode {
  const [chosen, setOpen] = useState<boolean>()
  const open = (chosen ?? startsOpen) && line.output !== ''
  const note = visible(line.note ?? commandLine(line.command ?? []))
  return (
    <li className="calls-project">
      <button
        type="button"
        className="row"
        aria-expanded={open}
        disabled={line.output === ''}
        onClick={() => setOpen(!open)}
      >
        {open ? <ChevronDown /> : <ChevronRight />}
        <strong className="truncate">{line.project === '.' ? 'Workspace root' : line.project}</strong>
        <span className={`grow truncate faint ${line.note ? '' : 'mono'}`} title={note}>
          {note}
        </span>
        {typeof line.exit_code === 'number' && <span className="faint number">exit {line.exit_code}</span>}
        {line.started_at !== undefined && (line.ended_at !== undefined || line.state === 'running') && (
          <span className="faint">
            <Duration from={line.started_at} to={line.ended_at} />
          </span>
        )}
        <StatusBadge bare status={line.state} />
      </button>
      {line.survivors && (
        <Callout tone="danger" icon={TriangleAlert}>
          These processes could not be ended: {line.survivors.join(', ')}.
        </Callout>
      )}
      {open && <AnsiOutput text={line.output} label={`Output of ${line.project}`} />}
    </li>
  )
}

/** One row for each project, failures first. */
export function ProjectLines({ lines }: { lines: readonly ProjectLine[] }): ReactNode {
  const groups = ORDER.map((state) => lines.filter((line) => line.state === state))
  const tally = groups.flatMap((group) => (group[0] ? `${group.length} ${group[0].state}` : [])).join(', ')
  const few = lines.length <= OPEN_AT_FIRST
  return (
    <Section title="Projects" actions={lines.length > 1 && <span className="faint">{tally}</span>}>
      <ul className="card" aria-label="Projects">
        {groups.flat().map((line, index) => (
          <Line key={line.project} line={line} startsOpen={index < OPEN_AT_FIRST && (few || line.state !== 'ok')} />
        ))}
      </ul>
    </Section>
  )
}
