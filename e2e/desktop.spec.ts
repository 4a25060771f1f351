import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import type { ElectronApplication } from '@playwright/test'
import { electronFlags, findElectron } from '../resources/setup/find.mjs'
import { root as project } from '../resources/setup/run.mjs'
import { expect, rows, test } from './fixtures'
import { answerDialogs, launchApp, recordAlerts } from './fixtures/desktop'
import { hangingCommand, isAlive, pidsIn } from './fixtures/programs'
import { shoot, Workbench } from './fixtures/workbench'

const closeWindow = (app: ElectronApplication) =>
  app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.close())

const pickFolder = (app: ElectronApplication, folder: string) =>
  app.evaluate(({ dialog }, chosen) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] })
  }, folder)

test('the first run opens a folder, and the next remembers it, the theme and the window', async ({ box, repo }) => {
  const app = await launchApp(box)
  const page = await app.firstWindow()
  await pickFolder(app, box.home)
  await page.getByRole('button', { name: 'Open a folder…' }).click()
  await expect(page.getByRole('alert')).toContainText('is not a git repository')
  await pickFolder(app, path.join(repo.dir, 'src'))
  await page.getByRole('button', { name: 'Open a folder…' }).click()
  await expect(page).toHaveTitle('shop – Swarmdeck')

  await app.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('theme')!.click())
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
  await app.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('connect')!.click())
  await expect(page.getByRole('dialog', { name: 'Connect an agent' })).toContainText(repo.dir)
  const bounds = { x: 40, y: 50, width: 1000, height: 640 }
  await app.evaluate(({ BrowserWindow }, place) => BrowserWindow.getAllWindows()[0]!.setBounds(place), bounds)
  await Promise.all([app.waitForEvent('close'), closeWindow(app)])

  const next = await launchApp(box)
  const again = await next.firstWindow()
  await expect(again.locator('html')).toHaveAttribute('data-theme', 'dark')
  expect(await next.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds())).toEqual(bounds)
  if (process.env.SCREENSHOTS) await again.screenshot({ path: path.join(process.env.SCREENSHOTS, 'first-run.png') })
  await again.getByRole('button', { name: /^shop/ }).click()
  await expect(again).toHaveTitle('shop – Swarmdeck')
})

test('closing asks while agents work, and can leave them running', async ({ workbench, box, repo }) => {
  const app = workbench.app!
  const ada = await workbench.agent('ada')
  const pidFile = path.join(box.root, 'pids')
  void ada.try('meta_exec', { command: hangingCommand(pidFile) }).catch(() => {})
  const pids = await pidsIn(pidFile)

  const asked = await answerDialogs(app, 'Cancel')
  await closeWindow(app)
  await expect.poll(asked).toEqual(['Agents are at work: 1 running call.'])
  expect(workbench.page.isClosed()).toBe(false)

  await answerDialogs(app, 'Leave agents running')
  await Promise.all([workbench.page.waitForEvent('close'), closeWindow(app)])
  await ada.call('who')
  expect(pids.filter(isAlive)).toHaveLength(3)

  const reopened = app.waitForEvent('window')
  const second = spawn(findElectron(project)!, [project, ...electronFlags(), `--workspace=${repo.dir}`], {
    stdio: 'ignore',
  })
  expect(await once(second, 'exit')).toEqual([0, null])
  await expect(await reopened).toHaveTitle('shop – Swarmdeck')

  await answerDialogs(app, 'Stop and quit')
  await Promise.all([app.waitForEvent('close'), closeWindow(app)])
  expect(pids.filter(isAlive)).toEqual([])
})

for (const how of ['SIGTERM', 'swarmdeck stop']) {
  test(`${how} ends the app and its programs, with no question`, async ({ workbench, box, repo }) => {
    const ada = await workbench.agent('ada')
    const pidFile = path.join(box.root, 'pids')
    void ada.try('meta_exec', { command: hangingCommand(pidFile) }).catch(() => {})
    const pids = await pidsIn(pidFile)
    const child = workbench.app!.process()
    const exited = once(child, 'exit')
    if (how === 'SIGTERM') child.kill('SIGTERM')
    else await box.cli(repo.dir, 'stop')
    expect(await exited).toEqual([0, null])
    expect(pids.filter(isAlive)).toEqual([])
    expect(await box.cli(repo.dir, 'calls')).toContainEqual(
      expect.objectContaining({ tool: 'meta_exec', status: 'cancelled' }),
    )
  })
}

test('a window attached to a host says when it is lost, and can take over', async ({ box, repo, open }) => {
  const host = await box.serve(repo.dir)
  const workbench = await open(repo.dir)
  const { page } = workbench
  await (await workbench.agent('ada')).call('who')
  await workbench.show('calls')
  await expect(workbench.rows('Calls').filter({ hasText: 'who' })).toBeVisible()
  await host.end('SIGKILL')
  await expect(page.getByRole('alert')).toContainText('The host is lost')
  await expect(workbench.rows('Calls').filter({ hasText: 'who' })).toBeVisible()
  await expect(page.getByRole('button', { name: 'Pause everything' })).toBeDisabled()
  await shoot(page, 'host-lost')

  await page.getByRole('button', { name: 'Start the host' }).click()
  await expect(page.getByRole('alert')).toBeHidden()
  await workbench.connect()
  expect(await workbench.operator.request('host.info', {})).toMatchObject({
    pid: workbench.app!.process().pid,
    mcp_url: host.mcp_url,
  })
})

test('a crashed page comes back and says so, and the agents never notice', async ({ workbench }) => {
  const app = workbench.app!
  const ada = await workbench.agent('ada')
  await workbench.show('calls')
  const pid = await app.evaluate(({ webContents }) => webContents.getAllWebContents()[0]!.getOSProcessId())
  process.kill(pid, 'SIGKILL')
  await ada.call('read_file', { path: 'src/a.txt' })
  // Playwright does not follow a page past its crash.
  const text = () =>
    app.evaluate(({ webContents }, old) => {
      const page = webContents.getAllWebContents()[0]!
      return page.isCrashed() || page.getOSProcessId() === old ? '' : page.executeJavaScript('document.body.innerText')
    }, pid)
  await expect.poll(text).toMatch(/src\/a\.txt.*The window crashed and was reloaded/s)
})

test('the page has no Node, runs no foreign script, and goes nowhere', async ({ workbench }) => {
  const { page } = workbench
  const app = workbench.app!
  const { origin } = new URL((await workbench.operator.request('host.info', {})).mcp_url)
  const address = page.url()
  const found = await page.evaluate(async (host) => {
    const script = document.body.appendChild(document.createElement('script'))
    script.text = 'window.ran = true'
    return {
      globals: ['require', 'process', 'ran'].filter((name) => name in window),
      bridge: Object.keys(window.swarmdeck!),
      fetched: await fetch(host, { mode: 'no-cors' }).then(
        () => true,
        () => false,
      ),
      opened: window.open(host) !== null,
      notifications: await Notification.requestPermission(),
    }
  }, origin)
  expect(found).toEqual({
    globals: [],
    bridge: ['send', 'listen'],
    fetched: false,
    opened: false,
    notifications: 'denied',
  })

  const navigation = await app.evaluateHandle(({ webContents }) => ({
    prevented: new Promise((resolve) =>
      webContents.getAllWebContents()[0]!.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    ),
  }))
  await page.evaluate((host) => void (location.href = host), origin)
  expect(await navigation.evaluate(({ prevented }) => prevented)).toBe(true)
  expect(page.url()).toBe(address)

  // Another page with our preload speaks first; only the word of our own page counts.
  const preload = path.join(project, 'out/preload/preload.cjs')
  const theme = await app.evaluate(async ({ BrowserWindow, ipcMain, nativeTheme }, file) => {
    const stranger = new BrowserWindow({ show: false, webPreferences: { preload: file } })
    await stranger.loadURL('about:blank')
    const heard = new Promise<void>((resolve) =>
      ipcMain.on('swarmdeck', ({ sender }) => sender === stranger.webContents && resolve()),
    )
    await stranger.webContents.executeJavaScript(`swarmdeck.send({ type: 'theme', theme: 'dark' })`)
    await heard
    stranger.destroy()
    return nativeTheme.themeSource
  }, preload)
  expect(theme).toBe('system')
})

test("an app started from the desktop finds the programs on the login shell's PATH", async ({ box, repo }) => {
  fs.mkdirSync(path.join(box.home, 'bin'))
  fs.writeFileSync(path.join(box.home, 'bin/my-agent'), '#!/bin/sh\necho found\n', { mode: 0o755 })
  for (const profile of ['.profile', '.zprofile'])
    fs.writeFileSync(path.join(box.home, profile), 'export PATH="$HOME/bin:$PATH"\n')
  const app = await launchApp(box, repo.dir, { TERM: 'dumb' })
  const workbench = await new Workbench(box, repo.dir, await app.firstWindow(), app).connect()
  const { results } = await (await workbench.agent('ada')).call('meta_exec', { command: ['my-agent'] })
  expect(results[0].stdout).toBe('found\n')
})

test('a stop sets the badge, and its notification leads to the changeset', async ({ workbench }) => {
  const { alerts, click } = await recordAlerts(workbench.app!)
  const [dee, eli] = await workbench.agents('dee', 'eli')
  await dee.start('Round the totals', { task_key: 'BILL-42' })
  await eli.start('Fix the rounding', { task_key: 'BILL-42' })
  const { changeset } = await dee.land({ 'src/a.txt': rows({ 1: 'rounded' }) })
  await expect
    .poll(alerts)
    .toEqual({ badge: 1, texts: [expect.stringContaining('dee was stopped: eli has the same task')] })
  await click(0)
  await expect(workbench.page).toHaveURL(new RegExp(changeset))
  await workbench.operator.request('changesets.discard', { changeset })
  await expect.poll(alerts).toMatchObject({ badge: 0 })
})
