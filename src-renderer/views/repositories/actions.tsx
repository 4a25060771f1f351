import { isLive } from '@shared/calls'
import { ArrowDownToLine, CircleAlert, CircleCheck, LoaderCircle, RefreshCw, SquareTerminal } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { useHostCommand, useHostValue } from '../../api/hooks'
import { reveal } from '../../entities/navigation'
import { ActionButtons } from '../../ui/actions'
import { useCommands } from '../../ui/commands'
import { FormDialog, openDialog } from '../../ui/dialog'
import { TextField } from '../../ui/fields'
import { plural, visible } from '../../ui/format'
import { Bar } from '../../ui/states'

const MOST_NAMED = 12

export interface Started {
  call: string
  verb: string
}

/** Fetch, pull and a command, on `projects`. `all` is set if the list shows no other projects. */
export function Actions(props: { projects: string[]; all: boolean; onStart: (started: Started) => void }): ReactNode {
  const { projects, all, onStart } = props
  const fetching = useHostCommand('repos.fetch')
  const pulling = useHostCommand('repos.pull')
  const start = (command: typeof fetching, verb: string) => () =>
    command.mutate({ projects }, { onSuccess: ({ call }) => onStart({ call, verb }) })
  const which = all ? 'all' : String(projects.length)
  const enabled = projects.length > 0
  const actions = [
    { title: `Fetch ${which}`, icon: RefreshCw, keys: 'f', run: start(fetching, 'Fetch') },
    { title: `Pull ${which}`, icon: ArrowDownToLine, keys: 'shift+p', run: start(pulling, 'Pull') },
    {
      title: `Run in ${which}…`,
      icon: SquareTerminal,
      keys: 'x',
      run: () => openDialog(<RunDialog projects={projects} />),
    },
  ].map((action) => ({ ...action, acts: true, enabled }))
  useCommands('Repositories', actions)
  return <ActionButtons actions={actions} />
}

/** The command runs in the projects that the dialog names, even if a filter's matches change meanwhile. */
function RunDialog({ projects }: { projects: string[] }): ReactNode {
  const [line, setLine] = useState('')
  const more = projects.length > MOST_NAMED ? ` and ${projects.length - MOST_NAMED} more` : ''
  return (
    <FormDialog
      title={`Run a command in ${plural(projects.length, 'project')}`}
      description={visible(projects.slice(0, MOST_NAMED).join(', ')) + more}
      action="Run"
      disabled={line.trim() === ''}

      onSubmit={async () => reveal('call', (await askHost('repos.exec', { projects, line })).call)}
    >
      <TextField
        mono
        label="Command"
        placeholder="git log -1 --oneline"
        hint="It runs in a shell, in each project's own checkout."
        value={line}
        onChange={setLine}
      />
    </FormDialog>
  )
}

/** How the operator's last fetch or pull is going. */
export function Progress({ started, onClose }: { started: Started; onClose: () => void }): ReactNode {
  const { data: call } = useHostValue('call', { id: started.call })
  if (!call) return null
  const named = (state: string): string[] =>
    call.lines.filter((line) => line.state === state).map((line) => line.project)
  const [done, skipped, failed] = [named('ok').length, named('skipped').length, named('failed')]
  const whySkipped = new Set(call.lines.flatMap(({ state, note }) => (state === 'skipped' && note ? [note] : [])))
  const live = isLive(call.status)
  const troubled = failed.length > 0 || (!live && call.status !== 'ok')
  return (
    <Bar
      tone={troubled ? 'warn' : live || done === 0 ? 'info' : 'ok'}
      icon={live ? LoaderCircle : troubled ? CircleAlert : CircleCheck}
      actions={[{ title: 'Show the output', run: () => reveal('call', call.id) }]}
      onClose={onClose}
    >
      <strong>{started.verb}:</strong> done in {done} of {plural(call.lines.length, 'project')}.
      {failed.length > 0 &&
        ` It failed in ${visible(failed.slice(0, MOST_NAMED).join(', '))}${failed.length > MOST_NAMED ? ' and more' : ''}.`}
      {skipped > 0 && visible(` ${skipped} skipped. ${[...whySkipped].slice(0, MOST_NAMED).join(' ')}`)}
      {call.status === 'cancelled' && ' It was cancelled.'}
      {call.waiting_for && ` Waiting for ${call.waiting_for}.`}
    </Bar>
  )
}
