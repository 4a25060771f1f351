import type { LaunchView } from '@shared/launches'
import { Ellipsis, MessageSquare, RotateCcw, Square, Trash2, User } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { useHostCommand } from '../../api/hooks'
import { ActionButtons } from '../../ui/actions'
import { Button } from '../../ui/button'
import { Confirm, FormDialog, openDialog } from '../../ui/dialog'
import { TextArea } from '../../ui/fields'
import { plural } from '../../ui/format'
import { Menu } from '../../ui/menu'
import { reveal } from '../navigation'
import { isInteractive } from './launch-state'

export function StopDialog({ launches }: { launches: LaunchView[] }): ReactNode {
  const who = launches.length === 1 ? (launches[0]?.agent ?? 'this agent') : plural(launches.length, 'agent')
  return (
    <Confirm
      danger
      title={`Stop ${who}?`}
      description="Programs end with all that they started, and nothing queued starts. Edits that have not landed are saved, and can be restored from the session."
      action="Stop"

      onConfirm={() => askHost('launches.stop', { launches: launches.map(({ launch }) => launch) })}
    />
  )
}

function PromptDialog({ launch }: { launch: LaunchView }): ReactNode {
  const [text, setText] = useState('')
  return (
    <FormDialog
      title={`Send a prompt to ${launch.agent}`}
      description="It is pasted into the terminal, followed by Enter."
      action="Send"
      disabled={text.trim() === ''}

      onSubmit={() => askHost('terminals.submit', { launch: launch.launch, text })}
    >
      <TextArea label="Prompt" rows={8} value={text} onChange={setText} />
    </FormDialog>
  )
}

export function LaunchActions({ launch }: { launch: LaunchView }): ReactNode {
  const { launch: id, state, session, origin } = launch
  const stop = useHostCommand('launches.stop')
  const repeat = useHostCommand('launches.repeat')
  const dismiss = useHostCommand('launches.dismiss')
  const askToStop = (): void =>
    state === 'queued' ? stop.mutate({ launches: [id] }) : openDialog(<StopDialog launches={[launch]} />)
  const ending =
    state === 'exited'
      ? { title: 'Dismiss', icon: Trash2, run: () => dismiss.mutate({ launches: [id] }) }
      : { title: 'Stop', icon: Square, run: askToStop }
  const items = [
    {
      label: 'Send a prompt…',
      icon: MessageSquare,
      acts: true,
      disabled: !isInteractive(launch),
      run: () => openDialog(<PromptDialog launch={launch} />),
    },
    { label: 'Show its session', icon: User, disabled: !session, run: () => session && reveal('session', session) },
    {
      label: 'Start the task again',
      icon: RotateCcw,
      acts: true,
      disabled: state !== 'exited' || origin === 'automation',
      run: () => repeat.mutate({ launch: id }, { onSuccess: (added) => reveal('terminal', added.launch) }),
    },
  ]
  return (
    <>
      <ActionButtons small actions={[{ ...ending, acts: true }]} />
      <Menu items={items}>
        <Button small variant="ghost" className="square" icon={Ellipsis} aria-label="More actions" />
      </Menu>
    </>
  )
}
