import { ChevronRight, Keyboard, Monitor, Moon, Pause, Play, Plug, Search, Sun } from 'lucide-react'
import type { ReactNode } from 'react'
import { useCanAct, useConnection } from '../api/connection'
import { openPanel } from '../entities/navigation'
import { TargetItem } from '../entities/settings/target'
import { useAppearance } from '../ui/appearance'
import { StatusBadge } from '../ui/badge'
import { IconButton } from '../ui/button'
import { baseName } from '../ui/format'
import { KeyHint } from '../ui/key-hint'
import logo from '../ui/logo.svg'
import { Menu } from '../ui/menu'
import { usePause } from './bars/pause'
import { goTo, type View, VIEWS } from './views'

const THEMES = [
  { theme: 'system', label: 'System', icon: Monitor },
  { theme: 'light', label: 'Light', icon: Sun },
  { theme: 'dark', label: 'Dark', icon: Moon },
] as const

function ThemeMenu(): ReactNode {
  const { theme: chosen, dark } = useAppearance()
  const items = THEMES.map(({ theme, ...item }) => ({
    ...item,
    checked: theme === chosen,
    run: () => useAppearance.setState({ theme }),
  }))
  return (
    <Menu items={items}>
      <IconButton icon={dark ? Moon : Sun} label="Theme" />
    </Menu>
  )
}

function HostState({ paused }: { paused: boolean }): ReactNode {
  const { status, readOnly } = useConnection()
  if (readOnly) return <StatusBadge bare status="read-only" />
  if (status !== 'connected') return <StatusBadge bare status="host_lost" tone="danger" />
  return paused ? <StatusBadge bare status="paused" /> : <StatusBadge bare status="live" tone="ok" />
}

function Entry({ view, isCurrent }: { view: View; isCurrent: boolean }): ReactNode {
  const { id, title, icon: Icon, key, Badge } = view
  return (
    <button
      type="button"
      className="sidebar-item"
      data-view={id}
      title={`${title} (G then ${key.toUpperCase()})`}
      aria-current={isCurrent ? 'page' : undefined}
      onClick={() => goTo(view)}
    >
      <Icon />
      <span className="grow truncate">{title}</span>
      {Badge && <Badge />}
    </button>
  )
}

export function Sidebar({ root, current }: { root?: string; current?: string }): ReactNode {
  const pause = usePause()
  const canAct = useCanAct()
  const rare = VIEWS.filter((view) => view.rare)
  const entry = (view: View): ReactNode => <Entry key={view.id} view={view} isCurrent={view.id === current} />
  return (
    <aside className="sidebar" aria-label="Workspace">
      <div className="row sidebar-workspace" title={root}>
        <img src={logo} alt="" />
        <strong className="truncate">{root === undefined ? 'Swarmdeck' : baseName(root)}</strong>
      </div>
      <button type="button" className="sidebar-item sidebar-search" onClick={() => openPanel('palette')}>
        <Search />
        <span className="grow truncate">Commands</span>
        <KeyHint keys="mod+k" />
      </button>
      <nav aria-label="Views">
        {VIEWS.filter((view) => !view.rare && !view.within).map(entry)}
        <details open={rare.some(({ id }) => id === current)}>
          <summary className="sidebar-item sidebar-more">
            <ChevronRight />
            More
          </summary>
          {rare.map(entry)}
        </details>
      </nav>
      <TargetItem />
      <button type="button" className="sidebar-item" disabled={!canAct} onClick={() => openPanel('connect')}>
        <Plug />
        <span className="truncate">Connect an agent</span>
      </button>
      <button type="button" className="sidebar-item" data-acts disabled={!canAct} onClick={pause.toggle}>
        {pause.paused ? <Play /> : <Pause />}
        <span className="truncate">{pause.label}</span>
      </button>
      <div className="sidebar-foot">
        <span className="grow">
          <HostState paused={pause.paused} />
        </span>
        <IconButton icon={Keyboard} label="Keyboard shortcuts" keys="?" onClick={() => openPanel('keys')} />
        <ThemeMenu />
      </div>
    </aside>
  )
}
