import {
  ALargeSmall,
  ArrowLeft,
  ArrowRight,
  FolderOpen,
  Keyboard,
  Monitor,
  Moon,
  Pause,
  Play,
  Plug,
  Search,
  Sun,
} from 'lucide-react'
import { desktop } from '../api/desktop'
import { openPanel } from '../entities/navigation'
import { useAppearance } from '../ui/appearance'
import { APP_GROUPS, useCommands } from '../ui/commands'
import { PAUSE_KEYS, usePause } from './bars/pause'
import { goTo, VIEWS } from './views'

export function useAppCommands(): void {
  const pause = usePause()
  const { dark, theme, largeType } = useAppearance()
  useCommands(APP_GROUPS.views, [
    ...VIEWS.map((view) => ({ title: view.title, icon: view.icon, keys: `g ${view.key}`, run: () => goTo(view) })),
    { id: 'back', title: 'Back', icon: ArrowLeft, keys: 'mod+[', run: () => history.back() },
    { id: 'forward', title: 'Forward', icon: ArrowRight, keys: 'mod+]', run: () => history.forward() },
  ])
  useCommands(APP_GROUPS.swarm, [
    {
      id: 'pause',
      title: pause.label,
      icon: pause.paused ? Play : Pause,
      keys: PAUSE_KEYS,
      acts: true,
      run: pause.toggle,
    },
    {
      id: 'connect',
      title: 'Connect an agent…',
      icon: Plug,
      keys: 'shift+c',
      acts: true,
      run: () => openPanel('connect'),
    },
  ])
  useCommands(APP_GROUPS.window, [
    { id: 'palette', title: 'Command palette', icon: Search, keys: 'mod+k', run: () => openPanel('palette') },
    { id: 'keys', title: 'Keyboard shortcuts', icon: Keyboard, keys: '?', run: () => openPanel('keys') },
    {
      id: 'theme',
      title: `Switch to the ${dark ? 'light' : 'dark'} theme`,
      icon: dark ? Sun : Moon,
      keys: 'mod+shift+l',
      run: () => useAppearance.setState({ theme: dark ? 'light' : 'dark' }),
    },
    {
      title: "Follow the system's theme",
      icon: Monitor,
      enabled: theme !== 'system',
      run: () => useAppearance.setState({ theme: 'system' }),
    },
    {
      id: 'large-type',
      title: largeType ? 'Use the usual type size' : 'Use large type',
      icon: ALargeSmall,
      run: () => useAppearance.setState({ largeType: !largeType }),
    },
    {
      title: 'Open another workspace…',
      icon: FolderOpen,
      enabled: desktop !== undefined,
      run: () => desktop?.send({ type: 'open' }),
    },
  ])
}
