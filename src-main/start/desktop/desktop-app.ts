import { app, dialog, nativeTheme, shell } from 'electron'
import { OperatorClient } from '@shared/api/client'
import type { DesktopMessage, PageMessage } from '@shared/desktop'
import { type ErrorInfo, Failure, messageOf } from '@shared/failure'
import type { Presentation } from '../demo/presentation'
import type { Host } from '../../host/host'
import { hasProjects, locateWorkspace, wasServed } from '../../base/workspace/locate'
import { alertOperator } from './alerts'
import { openInEditor } from './editor'
import { HostAccess } from './host-access'
import { startInstance } from './instance'
import { installMenu } from './menu'
import { errorInfoOf, PageLink } from './page-link'
import { forgetWorkspace, readPreferences, rememberWorkspace, savePreferences } from './preferences'
import { askBeforeQuitting } from './quit-prompt'
import { WorkbenchWindow } from './window'

function workspaceOf(folder: string): string {
  const root = locateWorkspace(folder)
  if (wasServed(root) || hasProjects(root)) return root
  throw new Failure('no_projects', `${root} is not a git repository, and holds none.`, {
    hint: 'Choose a repository, or the folder that your repositories are in.',
  })
}

/** One workspace's window and host. Either can be there without the other. */
export class DesktopApp {
  #window: WorkbenchWindow | undefined
  #pageLink: PageLink | undefined
  #access: HostAccess | undefined
  /** The app's own client, for the badge and the question before quitting. */
  #client: OperatorClient | undefined
  #demo: Presentation | undefined
  #error: ErrorInfo | undefined
  #opening: Promise<void>
  /** For a page that is still loading. */
  #unsent: DesktopMessage | undefined
  #asking = false

  /** `ready` is what a host must wait for. */
  constructor(ready: Promise<void>) {
    this.#opening = ready
    nativeTheme.themeSource = readPreferences().theme
    this.#installMenu()
  }

  show(): void {
    this.#window?.raise()
    this.#window ??= new WorkbenchWindow({
      message: (message) => this.#receive(message),
      pageGone: () => this.#pageLink?.close(),
      closeAsked: () => void this.askToQuit(),
    })
  }

  /** The first workspace opens here, and any other in an app of its own. */
  open(folder: string): void {
    this.#inTurn(() => this.#openRoot(workspaceOf(folder)))
  }

  #inTurn(opening: () => Promise<void>): void {
    this.#opening = this.#opening.then(async () => {
      try {
        await opening()
        this.#error = undefined
      } catch (error) {
        this.#error = errorInfoOf(error)
        if (this.#access) this.#warn(this.#error.message, this.#error.hint)
      }
    })
    this.#sendState()
  }

  async askToQuit(): Promise<void> {
    if (this.#asking) return
    this.#asking = true
    await this.#opening
    const client = this.#access?.isOwn ? this.#client : undefined
    const leaving = client ? await askBeforeQuitting(client, this.#window?.native) : 'quit'
    this.#asking = false
    if (leaving === 'keep-running') this.#closeWindow()
    if (leaving === 'quit') await this.quit()
  }

  /** Cancels every call of our own host, waits for its rollbacks, and exits. */
  async quit(): Promise<void> {
    this.#closeWindow()
    await this.#opening
    await Promise.all([this.#access?.stop(), this.#demo?.stop()])
    app.exit(0)
  }

  #closeWindow(): void {
    this.#window?.destroy()
    this.#window = undefined
  }

  async #openRoot(root: string): Promise<void> {
    if (this.#access?.root === root) return this.show()
    if (this.#access) return startInstance(root)
    const access = new HostAccess(root)
    access.started.listen((host) => this.#adopt(host))
    await this.#watch(access, true)
    this.#access = access
    rememberWorkspace(root)
    this.#installMenu()
  }

  async #openDemo(): Promise<void> {
    if (this.#access) return
    const { Presentation } = await import('../demo/presentation')
    this.#demo = new Presentation()
    await this.#openRoot((await this.#demo.take()).host.info.root)
  }

  async #move(root: string): Promise<void> {
    if (!this.#access || this.#access.isOwn) return
    forgetWorkspace(this.#access.root)
    this.#client?.close()
    this.#access = undefined
    await this.#openRoot(root)
  }

  #adopt({ stopped, warnings }: Host): void {
    void stopped.then(() => this.quit())
    for (const warning of warnings) this.#warn(warning)
  }

  async #watch(access: HostAccess, start: boolean): Promise<void> {
    if (this.#client?.connected) return
    this.#client = new OperatorClient(await access.link(start))
    alertOperator(this.#client, {
      isWatching: () => this.#window?.native.isFocused() ?? false,
      reveal: (item) => this.#showAndTell({ type: 'reveal', item }),
    })
  }

  #receive(message: PageMessage): void {
    switch (message.type) {
      case 'frame':
        return this.#pageLink?.send(message.frame)
      case 'receipt':
        return this.#pageLink?.takeReceipt()
      case 'link':
        return this.#link(message.start)
      case 'state':
        return this.#sendState()
      case 'open':
        return void this.#choose(message.folder)
      case 'demo':
        return this.#inTurn(() => this.#openDemo())
      case 'move':
        return this.#inTurn(() => this.#move(workspaceOf(message.folder)))
      case 'forget':
        forgetWorkspace(message.folder)
        this.#installMenu()
        return this.#sendState()
      case 'edit':
        return void openInEditor(message.editor, message.folder).catch((error: unknown) => this.#warn(messageOf(error)))
      case 'browse':
        return void shell
          .openExternal(`http://localhost:${message.port}/`)
          .catch((error: unknown) => this.#warn(messageOf(error)))
      case 'theme':
        nativeTheme.themeSource = message.theme
        return savePreferences({ theme: message.theme })
    }
  }

  #link(start: boolean): void {
    const access = this.#access
    if (!access) return
    this.#pageLink?.close()
    const dialled = this.#watch(access, start).then(() => access.link(false))
    this.#pageLink = new PageLink(dialled, (message) => this.#window?.send(message))
  }

  #sendState(): void {
    void this.#opening.then(() => {
      const window = this.#window
      const { recent, theme } = readPreferences()
      const recovered = window?.takeRecovery() ?? false
      window?.send({
        type: 'state',
        state: { workspace: this.#access?.root, recent, theme, recovered, error: this.#error },
      })
      if (this.#unsent) window?.send(this.#unsent)
      this.#unsent = undefined
    })
  }

  #showAndTell(message: DesktopMessage): void {
    if (this.#window) this.#window.send(message)
    else this.#unsent = message
    this.show()
  }

  async #choose(named?: string): Promise<void> {
    const options: Electron.OpenDialogOptions = { title: 'Open a workspace', properties: ['openDirectory'] }
    const folder = named ?? (await dialog.showOpenDialog(options)).filePaths[0]
    if (folder !== undefined) this.open(folder)
  }

  #warn(message: string, detail?: string): void {
    void dialog.showMessageBox({ type: 'warning', message, detail })
  }

  #installMenu(): void {
    installMenu({
      open: (folder) => void this.#choose(folder),
      command: (id) => this.#showAndTell({ type: 'command', id }),
    })
  }
}
