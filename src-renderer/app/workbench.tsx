import { type ReactNode, useEffect, useRef } from 'react'
import { useHostQuery } from '../api/hooks'
import { closePanel, useNavigation, usePanel } from '../entities/navigation'
import { OpenedDialogs } from '../ui/dialog'
import { baseName } from '../ui/format'
import { useAppCommands } from './app-commands'
import { BARS } from './bars/bars'
import { Boundary } from './boundary'
import { ConnectPanel } from './connect-panel'
import { KeysHelp } from './keys-help'
import { Palette } from './palette'
import { Sidebar } from './sidebar'
import { VIEWS } from './views'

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
      <Sidebar root={root} current={view?.id} />
      <main ref={main} className="workbench-main">
        {BARS.map((Bar, index) => (
          <Bar key={index} />
        ))}
        {view && (
          <Boundary key={view.id}>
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
