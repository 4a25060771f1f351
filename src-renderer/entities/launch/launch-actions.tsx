import type { LaunchView } from '@shared/launches'
import { Ellipsis, MessageSquare, RotateCcw, Square, Trash2, User } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { askHost } from '../../api/connection'
import { useHostCommand } from '../../api/hooks'
import { Button } from '../../ui/button'
import { Confirm, FormDialog } from '../../ui/dialog'
import { TextArea } from '../../ui/fields'
import { plural } from '../../ui/format'
import { Menu } from '../../ui/menu'
import { reveal } from '../navigation'
import { isInteractive } from './launch-state'

export function StopDialog({ launches, onClose }: { launches: LaunchView[]; onClose: () => void }): ReactNode {
  const who = launches.length === 1 ? (launches[0]?.agent ?? 'this agent') : plural(launches.length, 'agent')
  return (
    <Confirm
      danger
      title={`Stop ${who}?`}
      description="Programs end with all that they started, and nothing queued starts. Edits that have not landed are saved, and can be restored from the session."
      action="Stop"
      onClose={onClose}
      onConfirm={() => askHost('launches.stop', { launches: launches.map(({ launch }) => launch) })}
    />
  )
}

function PromptDialog({ launch, onClose }: { launch: LaunchView; onClose: () => void }): ReactNode {
  const [text, setText] = useState('')
  return (
    <FormDialog
      title={`Send a prompt to ${launch.agent}`}
      description="It is pasted into the terminal, followed by Enter."
      action="Send"
      disabled={text.trim() === ''}
      onClose={onClose}
      onSubmit={() => askHost('terminals.submit', { launch: launch.launch, text })}
    >
      <TextArea label="Prompt" rows={8} value={text} onChange={setText} />
    </FormDialog>
  )
}

export function LaunchActions({ launch }: { launch: LaunchView }): ReactNode {
  const { launch: id, state, session, origin } = launch
  const [dialog, setDialog] = useState<'stop' | 'prompt'>()
  const close = (): void => setDialog(undefined)
  const stop = useHostCommand('launches.stop')
  const repeat = useHostCommand('launches.repeat')
  const dismiss = useHostCommand('launches.dismiss')
  const items = [
    {
      label: 'Send a prompt…',
      icon: MessageSquare,
      acts: true,
      disabled: !isInteractive(launch),
      run: () => setDialog('prompt'),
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
      {state === 'exited' ? (
        <Button small acts icon={Trash2} onClick={() => dismiss.mutate({ launches: [id] })}>
          Dismiss
        </Button>
      ) : (
        <Button
          small
          acts
          icon={Square}
          onClick={() => (state === 'queued' ? stop.mutate({ launches: [id] }) : setDialog('stop'))}
        >
          Stop
        </Button>
      )}
      <Menu items={items}>
        <Button small variant="ghost" className="square" icon={Ellipsis} aria-label="More actions" />
      </Menu>
      {dialog === 'stop' && <StopDialog launches={[launch]} onClose={close} />}
      {dialog === 'prompt' && <PromptDialog launch={launch} onClose={close} />}
    </>
  )
}
