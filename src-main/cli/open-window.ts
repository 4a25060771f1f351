import { spawn } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { electronFlags, findElectron, hasDisplay } from '../../resources/setup/find.mjs'

/** The window writes this to its stdout once it is on screen. */
export const WINDOW_SHOWN = 'swarmdeck: the window is open'

export type WindowRun = { exitCode: number } | { unavailable: string }

/** Runs the desktop app until it quits, or says why there can be no window. With no workspace it asks for one. */
export function openWindow(workspace: string | undefined): Promise<WindowRun> {
  const root = fileURLToPath(new URL('../..', import.meta.url))
  const electron = findElectron(root)
  if (!hasDisplay()) return Promise.resolve({ unavailable: 'There is no display.' })
  if (!electron) return Promise.resolve({ unavailable: 'No Electron runtime is installed.' })

  const args = [root, ...electronFlags(), ...(workspace === undefined ? [] : [`--workspace=${workspace}`])]
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined }
  // In a group of its own, so that Ctrl+C reaches it once, through us: a second signal would cut its shutdown short.
  const child = spawn(electron, args, {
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
