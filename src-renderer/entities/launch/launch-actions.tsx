import type { LaunchView } from '@shared/launches'
import { Ellipsis, MessageSquare, RotateCcw, Square, User } from 'lucide-react'
import type { ReactNode } from 'react'
import { askHost } from '../../api/connection'
import { useHostCommand } from '../../api/hooks'
import { ActionButtons } from '../../ui/actions'
import { Button } from '../../ui/button'
import { Confirm, openDialog } from '../../ui/dialog'
import { plural } from '../../ui/format'
import { Menu } from '../../ui/menu'
import { reveal } from '../navigation'
import { isInteractive, useLaunches } from './launch-state'
import { dismissAction } from './needs'
import { PromptDialog } from './prompt-dialog'

export function StopDialog({ launches }: { launches: LaunchView[] }): ReactNode {
  const who = launches.length === 1 ? (launches[0]?.agent ?? 'this agent') : plural(launches.length, 'agent')
  const stopped = new Set(launches.map(({ launch }) => launch))
  const isNextDue = useLaunches().data?.launches.some(({ launch, state }) => state === 'queued' && !stopped.has(launch))
  const ending = `Programs end with all that they started${isNextDue ? ', and the next in the queue takes the place' : ''}.`
  return (
    <Confirm
      danger
      title={`Stop ${who}?`}
      description={`${ending} Edits that have not landed are saved, and can be restored from the session.`}
      action="Stop"

      onConfirm={() => askHost('launches.stop', { launches: launches.map(({ launch }) => launch) })}
    />
  )
}

export function LaunchActions({ launch }: { launch: LaunchView }): ReactNode {
  const { launch: id, state, session, origin } = launch
  const stop = useHostCommand('launches.stop')
  const repeat = useHostCommand('launches.repeat')
  const askToStop = (): void =>
    state === 'queued' ? stop.mutate({ launches: [id] }) : openDialog(<StopDialog launches={[launch]} />)
  const ending =
    state === 'exited' ? dismissAction(launch) : { title: 'Stop', icon: Square, acts: true, run: askToStop }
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
      <ActionButtons small actions={[ending]} />
      <Menu items={items}>
        <Button small variant="ghost" className="square" icon={Ellipsis} aria-label="More actions" />
      </Menu>
    </>
  )
}
