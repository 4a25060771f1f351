import { stepTitle, type TrialState } from '@shared/api/settings'
import { Failure } from '@shared/failure'
import { CircleAlert, CircleCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { useHostValue } from '../../api/hooks'
import { AnsiOutput } from '../../ui/ansi-output'
import { StatusBadge } from '../../ui/badge'
import { formatDuration, visible } from '../../ui/format'
import { Callout, ErrorNote } from '../../ui/states'

function Verdict({ steps, error }: TrialState): ReactNode {
  if (error) return <ErrorNote error={Failure.from(error)} />
  if (steps.length === 0) return <Callout>These settings have no set-up and no gate, so nothing was run.</Callout>
  return steps.every(({ status }) => status === 'passed') ? (
    <Callout tone="ok" icon={CircleCheck}>
      The trial passed. Nothing applies until you save.
    </Callout>
  ) : (
    <Callout tone="danger" icon={CircleAlert}>
      The trial failed. With these settings, lands will be refused until the cause is mended.
    </Callout>
  )
}

/** The steps of a trial so far, with the output of the one that runs or has failed. */
export function TrialProgress({ trial }: { trial: TrialState }): ReactNode {
  const { call, steps, over } = trial
  const live = useHostValue('call', call === undefined || over ? undefined : { id: call }).data
  const printed = live?.lines.find(({ state }) => state === 'running')?.output
  return (
    <section className="stack settings-trial" aria-label="Trial">
      {over ? <Verdict {...trial} /> : <p className="soft">Trying the settings in a scratch worktree…</p>}
      {steps.map((step, index) => {
        const output = step.status === 'running' ? printed : step.output
        return (
          <div key={index} className="stack">
            <div className="row">
              <StatusBadge status={step.status} />
              <strong>{visible(stepTitle(step))}</strong>
              <code className="grow truncate">{visible(step.command)}</code>
              {step.duration_ms !== undefined && <span className="faint">{formatDuration(step.duration_ms)}</span>}
            </div>
            {output && <AnsiOutput text={output} />}
          </div>
        )
      })}
    </section>
  )
}
