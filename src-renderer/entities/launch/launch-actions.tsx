import type { LaunchView } from '@shared/launches'
import { Ellipsis, MessageSquare, Square, User } from 'lucide-react'
import type { ReactNode } from 'react'
import { askHost } from '../../api/connection'
import { useHostCommand, useHostQuery } from '../../api/hooks'
import { ActionButtons } from '../../ui/actions'
import { Button } from '../../ui/button'
import { Confirm, openDialog } from '../../ui/dialog'
import { Menu } from '../../ui/menu'
import { reveal } from '../navigation'
import { isInteractive } from './launch-state'
import { dismissAction } from './needs'
import { PromptDialog } from './prompt-dialog'

function StopDialog({ launch }: { launch: LaunchView }): ReactNode {
  const isNextDue = useHostQuery('tasks.list', { statuses: ['queued'], limit: 1 }).data?.length === 1
  const ending = `Its program ends with all that it started${isNextDue ? ', and the next task in the queue takes the place' : ''}.`
  return (
    <Confirm
      danger
      title={`Stop ${launch.agent ?? 'this agent'}?`}
      description={`${ending} Edits that have not landed are saved, and its task can be continued.`}
      action="Stop"
      onConfirm={() => askHost('launches.stop', { launches: [launch.launch] })}
    />
  )
}

export function LaunchActions({ launch }: { launch: LaunchView }): ReactNode {
  const { launch: id, state, session } = launch
  const stop = useHostCommand('launches.stop')
  const askToStop = (): void =>
    state === 'queued' ? stop.mutate({ launches: [id] }) : openDialog(<StopDialog launch={launch} />)
  const stopping = state === 'exited' ? [] : [{ title: 'Stop', icon: Square, acts: true, run: askToStop }]
  const items = [
    {
      label: 'Send a prompt…',
      icon: MessageSquare,
      acts: true,
      disabled: !isInteractive(launch),
      run: () => openDialog(<PromptDialog launch={launch} />),
    },
    { label: 'Show its session', icon: User, disabled: !session, run: () => session && reveal('session', session) },
    { ...dismissAction(launch), label: 'Clear this terminal', disabled: state !== 'exited' },
  ]
  return (
    <>
      <ActionButtons small actions={stopping} />
      <Menu items={items}>
        <Button small variant="ghost" className="square" icon={Ellipsis} aria-label="More actions" />
      </Menu>
    </>
  )
}
