import type { RunView } from '@shared/api/worktree-runs'
import type { TaskStory } from '@shared/tasks'
import { ExternalLink, Play, Square } from 'lucide-react'
import { Fragment, type ReactNode } from 'react'
import { desktop } from '../../../api/desktop'
import { useHostCommand, useHostQuery, useHostValue } from '../../../api/hooks'
import { AnsiOutput } from '../../../ui/ansi-output'
import { Button } from '../../../ui/button'
import { visible } from '../../../ui/format'
import { Callout, EmptyState, ErrorNote } from '../../../ui/states'
import '../../check/check.css'

export interface TaskRun extends RunView {
  session: string
}

/** Nothing while the task has no worktree on disk. */
export function useRun({ session = '', worktree }: TaskStory): TaskRun | undefined {
  const { data } = useHostQuery('worktrees.runOf', { session }, { enabled: worktree !== undefined })
  return data && worktree !== undefined ? { ...data, session } : undefined
}

function openPort(port: number): void {
  if (desktop) desktop.send({ type: 'browse', port })
  else window.open(`http://localhost:${port}/`, '_blank', 'noreferrer')
}

function Output({ call, running }: { call: string; running: boolean }): ReactNode {
  const { data, error } = useHostValue('call', { id: call })
  if (!data) return error && <ErrorNote error={error} />
  const failed = data.lines.find(({ state }) => state === 'failed')
  const printed = data.lines.filter(({ output }) => output !== '')
  const ending = data.status === 'cancelled' ? 'It was stopped.' : 'It has ended.'
  return (
    <>
      {failed ? (
        <Callout tone="warn">{visible(failed.note ?? `It ended with exit status ${failed.exit_code}.`)}</Callout>
      ) : data.waiting_for ? (
        <p className="faint">It waits for {data.waiting_for}.</p>
      ) : (
        <p className="faint">
          {!running ? ending : printed.length > 0 ? 'It is running.' : 'It has printed nothing yet.'}
        </p>
      )}
      {printed.map(({ project, output }) => (
        <Fragment key={project}>
          {data.lines.length > 1 && <strong>{visible(project)}</strong>}
          <AnsiOutput label={data.lines.length > 1 ? `Output in ${project}` : 'Output'} text={output} />
        </Fragment>
      ))}
    </>
  )
}

/** The `run` command of the task's worktree, such as a development server. */
export function TaskRunPanel({ run }: { run: TaskRun }): ReactNode {
  const { session, command, port, call, running } = run
  const start = useHostCommand('worktrees.run')
  const stop = useHostCommand('worktrees.stop')
  if (command === undefined && !running) {
    return (
      <EmptyState icon={Play} title="There is no command to run">
        To try a task’s work here, set <code>worktree.run</code> in the settings, for example to a development server
        that listens on <code>$SWARMDECK_PORT</code>.
      </EmptyState>
    )
  }
  const toggle = running ? stop : start
  return (
    <div className="stack run-details">
      <div className="row">
        <Button acts icon={running ? Square : Play} busy={toggle.isPending} onClick={() => toggle.mutate({ session })}>
          {running ? 'Stop' : 'Start'}
        </Button>
        <span className="mono soft truncate grow" title={command}>
          {visible(command ?? '')}
        </span>
        {port !== undefined && (
          <Button icon={ExternalLink} disabled={!running} onClick={() => openPort(port)}>
            Open localhost:{port}
          </Button>
        )}
      </div>
      {call === undefined ? (
        <p className="faint">It runs in this task’s worktree, and its output shows here.</p>
      ) : (
        <Output call={call} running={running} />
      )}
    </div>
  )
}
