import { type IPty, spawn } from 'node-pty'
import type { Size } from '@shared/terminals'
import { stampOf } from '../../base/process/process-list'
import { endTree, markedEnvironment } from '../../base/process/process-tree'
import type { Program } from '../../base/process/program'
import type { ProgramRecord } from '../../base/process/run-program'
import { childEnvironment } from '../../base/process/spawn'
import { forTerminal } from '../../base/process/windows-commands'
import { ActivityWatch } from './activity'
import { Backlog } from './backlog'
import { onLastOutput } from './last-output'
import type { Paced, Pacer, Share } from './pacer'
import { Screen } from './screen'

const FIRST_SIZE = { cols: 120, rows: 32 }

export interface Exit {
  /** Missing when a signal ended it. */
  code?: number
  signal?: number
}

/** A program under a pseudo-terminal, with the screen that it draws on. */
export class Terminal implements Paced {
  readonly screen = new Screen(FIRST_SIZE)
  readonly watch = new ActivityWatch(Date.now())
  /** Resolves when the program has exited and all that it printed is on the screen. */
  readonly exited: Promise<Exit>
  readonly #pty: IPty
  readonly #mark: string
  readonly #backlog = new Backlog()
  #alive = true
  /** Finds what the program left in its group when it exited. */
  #stamp: string | undefined
  #mayRead: number
  #showing = false

  constructor({ command, cwd, env }: Program, record: ProgramRecord, pacer: Pacer) {
    const all = childEnvironment({ COLORTERM: 'truecolor', ...env, ...markedEnvironment(record.mark) })
    // node-pty would pass on a removed variable as the word "undefined".
    const set = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined))
    this.#pty = spawn(...forTerminal(command), { name: 'xterm-256color', ...FIRST_SIZE, cwd, env: set })
    this.#mark = record.mark
    this.#mayRead = pacer.share().read
    record.started(this.#pty.pid)
    this.#pty.onData((text) => {
      this.#backlog.add(text)
      this.#mayRead -= text.length
      if (this.#mayRead <= 0) this.#pty.pause()
      pacer.wake(this)
    })
    onLastOutput(this.#pty, (text) => this.#backlog.add(text))
    this.screen.answered.listen((answer) => this.#write(answer))
    this.screen.alerted.listen((text) => this.watch.alerted(text, Date.now()))
    this.exited = new Promise((resolve) => {
      this.#pty.onExit(({ exitCode, signal }) => {
        this.#alive = false
        this.#stamp = stampOf(this.#pty.pid)
        const rest = this.screen.write(this.#backlog.take(Infinity))
        void rest.then(() => resolve(signal ? { signal } : { code: exitCode }))
      })
    })
  }

  tick(share: Share): boolean {
    const wasPaused = this.#mayRead <= 0
    this.#mayRead = share.read
    if (wasPaused && this.#alive) this.#pty.resume()
    if (this.#backlog.empty) return wasPaused
    if (this.#showing) return true
    this.#showing = true
    void this.screen.write(this.#backlog.take(share.shown)).then(() => (this.#showing = false))
    return true
  }

  type(keys: string): void {
    this.watch.typedInto()
    this.#write(keys)
  }

  /** One paste, bracketed if the program asked for that. */
  paste(text: string): void {
    // An escape could end the paste early, and the rest would be taken for keys.
    const plain = text.replace(/\r?\n/g, '\r').replace(/[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g, '')
    this.type(this.screen.takesBracketedPaste ? `\x1b[200~${plain}\x1b[201~` : plain)
  }

  resize(size: Size): void {
    if (!this.#alive) return
    this.screen.resize(size)
    try {
      this.#pty.resize(size.cols, size.rows)
    } catch {
      // The program has closed its terminal, and its exit is on the way.
    }
  }

  /** Ends the program and all that it started. Resolves with the processes that outlived SIGKILL. */
  end(): Promise<number[]> {
    return endTree({ mark: this.#mark, pid: this.#pty.pid, birth: this.#stamp, held: this.#alive })
  }

  #write(data: string): void {
    if (this.#alive) this.#pty.write(data)
  }
}
