import { spawn } from 'node:child_process'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { downloadElectron } from '../../../resources/setup/download.mjs'
import { electronFlags, findElectron, hasDisplay } from '../../../resources/setup/find.mjs'

/** The window writes this to its stdout once it is on screen. */
export const WINDOW_SHOWN = 'swarmdeck: the window is open'

export type WindowRun = { exitCode: number } | { unavailable: string }

/** The program and the first arguments that start the desktop app. An installation fetches Electron when it first needs it. */
function desktopCommand(): { program: string; args: string[] } | { unavailable: string } {
  if (!hasDisplay()) return { unavailable: 'There is no display.' }
  const root = fileURLToPath(new URL('../..', import.meta.url))
  const isPackaged = process.versions.electron && path.resolve(root) === path.join(process.resourcesPath, 'app')
  if (isPackaged) return { program: process.execPath, args: [] }
  if (!findElectron(root) && !process.env.ELECTRON_OVERRIDE_DIST_PATH) {
    process.stderr.write('Downloading Electron for the window. This happens once.\n')
    const problem = downloadElectron(root)
    if (problem) return { unavailable: `No Electron runtime is installed, and its download failed (${problem}).` }
  }
  const program = findElectron(root)
  return program ? { program, args: [root] } : { unavailable: 'No Electron runtime is installed.' }
}

/** Runs the desktop app until it quits, or says why there can be no window. With no workspace it asks for one. */
export function openWindow(workspace: string | undefined): Promise<WindowRun> {
  const desktop = desktopCommand()
  if ('unavailable' in desktop) return Promise.resolve(desktop)

  const args = [...desktop.args, ...electronFlags(), ...(workspace === undefined ? [] : [`--workspace=${workspace}`])]
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  // In a group of its own, so that Ctrl+C reaches it once, through us: a second signal would cut its shutdown short.
  const child = spawn(desktop.program, args, {
    env,
    detached: process.platform !== 'win32',
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  let signalled = false
  const forward = (signal: NodeJS.Signals): void => {
    signalled = true
    child.kill(signal)
  }
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const
  for (const signal of signals) process.on(signal, forward)

  let shown = false
  let lastWords = ''
  child.stdout.on('data', (chunk: Buffer) => {
    shown ||= chunk.includes(WINDOW_SHOWN)
    process.stderr.write(chunk)
  })
  // Chromium's chatter is worth showing only when it explains a failure.
  child.stderr.on('data', (chunk: Buffer) => (lastWords = (lastWords + chunk.toString()).slice(-2000)))

  return new Promise<WindowRun>((resolve) => {
    child.on('error', (error) => resolve({ unavailable: `Electron could not start: ${error.message}` }))
    child.on('exit', (code) => {
      if (code !== 0 && !shown && !signalled) return resolve({ unavailable: `Electron could not start.\n${lastWords}` })
      if (code !== 0) process.stderr.write(lastWords)
      resolve({ exitCode: code ?? 1 })
    })
  }).finally(() => signals.forEach((signal) => process.off(signal, forward)))
}
