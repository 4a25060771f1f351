import type { DesktopBridge } from '@shared/desktop'
import { reveal } from '../entities/navigation'
import { useAppearance } from '../ui/appearance'
import { runCommand } from '../ui/commands'
import { toast } from '../ui/toast'

/** Does what native menus and notifications ask, and shares the theme with the app, which keeps it for all workspaces. */
export function obeyDesktop(bridge: DesktopBridge): void {
  bridge.listen((message) => {
    if (message.type === 'command') runCommand(message.id)
    if (message.type === 'reveal') reveal(message.item.kind, message.item.id)
    if (message.type !== 'state') return
    useAppearance.setState({ theme: message.state.theme })
    if (message.state.recovered)
      toast('The window crashed and was reloaded.', {
        tone: 'warn',
        detail: 'Agents went on working, and nothing was lost.',
      })
  })
  useAppearance.subscribe(({ theme }, before) => {
    if (theme !== before.theme) bridge.send({ type: 'theme', theme })
  })
}
