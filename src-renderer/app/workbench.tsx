import { type ComponentType, type ReactNode, useEffect, useRef } from 'react'
import { useHostQuery } from '../api/hooks'
import { HookHintBar } from '../entities/check/hook-hint'
import { OpenedRunBar } from '../entities/exported-run'
import { closePanel, useNavigation, usePanel } from '../entities/navigation'
import { SetUpBar } from '../entities/settings/set-up-bar'
import { TargetChangedBar } from '../entities/settings/target'
import { OpenedDialogs } from '../ui/dialog'
import { baseName } from '../ui/format'
import { useAppCommands } from './app-commands'
import { InterruptedBatchBar } from './bars/interrupted-batch'
import { DatabaseLostBar, HostLostBar, RefusedCredentialsBar } from './bars/outages'
import { PauseBar } from './bars/pause'
import { PresenterBar } from './bars/presenter'
import { TrustBar } from './bars/trust'
import { Boundary } from './boundary'
import { ConnectPanel } from './connect-panel'
import { KeysHelp } from './keys-help'
import { Palette } from './palette'
import { Sidebar } from './sidebar'
import { VIEWS } from './views'

/** What may stand above every view, top to bottom. A bar draws nothing while it has nothing to say. */
const BARS: readonly ComponentType[] = [
  PresenterBar,
  HostLostBar,
  OpenedRunBar,
  RefusedCredentialsBar,
  DatabaseLostBar,
  PauseBar,
  InterruptedBatchBar,
  TrustBar,
  TargetChangedBar,
  SetUpBar,
  HookHintBar,
]

function Panels(): ReactNode {
  const panel = usePanel()
  useAppCommands()
  return (
    <>
      {panel === 'palette' && <Palette />}
      {panel === 'keys' && <KeysHelp />}
      {panel === 'connect' && <ConnectPanel onClose={closePanel} />}
    </>
  )
}

export function Workbench(): ReactNode {
  const chosen = useNavigation((state) => state.view)
  const view = VIEWS.find(({ id }) => id === chosen) ?? VIEWS[0]
  const root = useHostQuery('host.info', {}).data?.root
  const main = useRef<HTMLElement>(null)

  useEffect(() => {
    document.title = root === undefined ? 'Swarmdeck' : `${baseName(root)} – Swarmdeck`
  }, [root])

  // The arrows work in a view's list without a click in it first.
  useEffect(() => {
    const enterList = (event: KeyboardEvent): void => {
      const adrift =
        event.target === document.body || (event.target instanceof Element && event.target.closest('.sidebar'))
      const list = main.current?.querySelector<HTMLElement>('[role=grid]')
      if (
        event.defaultPrevented ||
        !adrift ||
        !list ||
        !['ArrowDown', 'ArrowUp', 'j', 'k'].includes(event.key) ||
        event.ctrlKey ||
        event.metaKey
      )
        return
      event.preventDefault()
      list.focus()
      list.dispatchEvent(new KeyboardEvent('keydown', { key: event.key, bubbles: true, cancelable: true }))
    }
    addEventListener('keydown', enterList)
    return () => removeEventListener('keydown', enterList)
  }, [])

  return (
    <div className="workbench">
      <Sidebar root={root} current={view?.within ?? view?.id} />
      <main ref={main} className="workbench-main">
        {BARS.map((Bar, index) => (
          <Bar key={index} />
        ))}
        {view && (
          <Boundary key={view.within ?? view.id} title="This view ran into a problem">
            <view.Component />
          </Boundary>
        )}
      </main>
      {VIEWS.map(({ id, Resident }) => Resident && <Resident key={id} />)}
      <OpenedDialogs />
      <Panels />
    </div>
  )
}
