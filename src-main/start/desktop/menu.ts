import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import { readPreferences } from './preferences'

export interface MenuActions {
  /** With no folder, asks for one. */
  open(folder?: string): void
  /** Runs one of the page's commands. */
  command(id: string): void
}

const MAC = process.platform === 'darwin'
const LINE: Item = { type: 'separator' }

export function installMenu(actions: MenuActions): void {
  // The page binds these keys itself, so that they work in a browser too. The menu only shows them.
  const command = (id: string, label: string, accelerator?: string): Item => ({
    id,
    label,
    accelerator,
    registerAccelerator: false,
    click: () => actions.command(id),
  })
  const recent = readPreferences().recent.map((root): Item => ({
    label: root.replaceAll('&', '&&'),
    click: () => actions.open(root),
  }))
  // Elsewhere Ctrl+W, Ctrl+Q and Ctrl+R belong to whatever runs in a terminal.
  const shifted = (key: string): string => (MAC ? `Cmd+${key}` : `Ctrl+Shift+${key}`)
  const file: Item[] = [
    { label: 'Open Workspace…', accelerator: shifted('O'), click: () => actions.open() },
    { label: 'Open Recent', enabled: recent.length > 0, submenu: recent },
    LINE,
    command('export-run', 'Export This Run…'),
    LINE,
    { role: 'close', accelerator: shifted('W') },
    { role: 'quit', accelerator: shifted('Q'), visible: !MAC },
  ]
  const view: Item[] = [
    command('palette', 'Command Palette…', 'CmdOrCtrl+K'),
    command('back', 'Back', 'CmdOrCtrl+['),
    command('forward', 'Forward', 'CmdOrCtrl+]'),
    LINE,
    command('theme', 'Switch Theme', 'CmdOrCtrl+Shift+L'),
    command('large-type', 'Large Type'),
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    { role: 'togglefullscreen' },
    LINE,
    { role: 'reload', accelerator: shifted('R') },
    { role: 'toggleDevTools', visible: !app.isPackaged },
  ]
  const swarm = [
    command('connect', 'Connect an Agent…'),
    command('pause', 'Pause or Resume Everything', 'CmdOrCtrl+Shift+P'),
  ]
  const onMac = (item: Item): Item[] => (MAC ? [item] : [])
  const template: Item[] = [
    ...onMac({ role: 'appMenu' }),
    { label: '&File', submenu: file },
    { role: 'editMenu' },
    { label: '&View', submenu: view },
    { label: '&Swarm', submenu: swarm },
    ...onMac({ role: 'windowMenu' }),
    { role: 'help', submenu: [command('keys', 'Keyboard Shortcuts'), { role: 'about', visible: !MAC }] },
  ]
  Menu.setApplicationMenu(Menu.buildFromTemplate(template))
}
