import { app } from 'electron'
import { adoptLoginEnvironment } from '../cli/login-environment'
import { WINDOW_SHOWN } from '../cli/open-window'
import { VERSION } from '../../host/installation'
import { stopOnSignals } from '../signals'
import { windowsAppId } from './app-id'
import { DesktopApp } from './desktop-app'
import { claimInstance, workspaceAskedFor } from './instance'
import { sandboxPages } from './sandbox'

function run(folder: string | undefined): void {
  if (process.platform === 'win32') app.setAppUserModelId(windowsAppId(app.isPackaged, process.execPath))
  app.setAboutPanelOptions({ applicationName: 'Swarmdeck', applicationVersion: VERSION })
  const desktop = new DesktopApp(adoptLoginEnvironment('desktop'))
  if (folder !== undefined) desktop.open(folder)
  desktop.show()
  console.log(WINDOW_SHOWN)

  app.on('second-instance', () => desktop.show())
  app.on('activate', () => desktop.show())
  // With no listener Electron would quit, although agents were left running.
  app.on('window-all-closed', () => {})
  app.on('before-quit', (event) => {
    event.preventDefault()
    void desktop.askToQuit()
  })
  stopOnSignals(() => void desktop.quit())
}

// The terminal that started the app may be closed long before the app is.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})

const folder = workspaceAskedFor()
if (claimInstance(folder)) {
  sandboxPages()
  void app.whenReady().then(() => run(folder))
} else {
  console.log(`${WINDOW_SHOWN} already`)
  app.exit(0)
}
