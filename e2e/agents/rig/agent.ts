import path from 'node:path'
import { expect } from '@playwright/test'
import xterm from '@xterm/headless'
import type { OperatorClient } from '@shared/api/client'
import type { Script } from '../model/script'
import type { Step } from '../model/steps'
import type { Program } from './homes'

/** A real agent program that Swarmdeck has launched, with its terminal and its scripted model. */
export class Agent {
  constructor(
    readonly program: Program,
    readonly launch: string,
    readonly model: Script,
    /** The connection changes when the host restarts. */
    private readonly host: { operator: OperatorClient },
  ) {}

  /** See `Script.play`. */
  async play(...steps: Step[]) {
    await this.model.asked()
    const dir = await this.worktree()
    const placed = steps.map((step) => ('path' in step ? { ...step, path: path.resolve(dir, step.path) } : step))
    return this.model.play(...placed)
  }

  /** Its launch, as the window gets it. */
  async view() {
    const { launches } = await this.host.operator.request('launches.list', {})
    return launches.find(({ launch }) => launch === this.launch)!
  }

  async worktree() {
    const { session } = await this.view()
    return (await this.host.operator.request('sessions.get', { session: session! })).worktree!
  }

  /** The text of its terminal, with the scrollback. Also after it has exited. */
  async screen() {
    if (!(await this.view()).has_screen) return ''
    const { size, data } = await new Promise<{ size?: object; data: string }>((resolve, reject) => {
      const stop = this.host.operator.subscribe(
        'terminal',
        { launch: this.launch },
        (frame) => (stop(), resolve(frame)),
        reject,
      )
    })
    const terminal = new xterm.Terminal({ ...size, allowProposedApi: true })
    await new Promise<void>((resolve) => terminal.write(data, resolve))
    const { active } = terminal.buffer
    const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row)!.translateToString(true))
    terminal.dispose()
    return lines.join('\n').trim()
  }

  /** Waits until its terminal shows this. */
  shows(text: string | RegExp) {
    return expect.poll(() => this.screen()).toMatch(text)
  }

  /** Waits until Swarmdeck gives it this state. */
  becomes(state: string) {
    return expect.poll(async () => (await this.view()).state).toBe(state)
  }

  /** Raw keys, such as `\r` for Enter and `\x1b` for Esc. */
  type(keys: string) {
    return this.host.operator.request('terminals.type', { launch: this.launch, keys })
  }

  /** As "Send a prompt" in the window. */
  submit(text: string) {
    return this.host.operator.request('terminals.submit', { launch: this.launch, text })
  }
}
