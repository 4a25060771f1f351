import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { onTestFinished } from 'vitest'
import { ownCommand } from '../host/installation'
import { eventually } from './sandbox'

interface Options {
  cwd: string
  env?: Record<string, string | undefined>
}

/** Starts the built command line, with no display. Call `sandbox()` first. It is ended with the test. */
export function startSwarmdeck(args: string[], { cwd, env }: Options) {
  const own = ownCommand(...args)
  const child = spawn(own.command, own.args, { cwd, env: { ...process.env, DISPLAY: '', WAYLAND_DISPLAY: '', ...env } })
  const output = { stdout: '', stderr: '' }
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text))
  const ended = once(child, 'close').then(([code, signal]) => code ?? signal)
  onTestFinished(async () => {
    child.kill()
    await ended
  })
  const firstLine = async () => {
    await eventually(() => output.stdout.includes('\n') || child.exitCode !== null)
    return JSON.parse(output.stdout.split('\n')[0]!)
  }
  return { child, output, ended, firstLine }
}

/** Runs it to its end. `json` is there if `--json` was given. */
export async function swarmdeck(args: string[], options: Options) {
  const { output, ended } = startSwarmdeck(args, options)
  const code = await ended
  return { code, ...output, json: args.includes('--json') && output.stdout ? JSON.parse(output.stdout) : undefined }
}
