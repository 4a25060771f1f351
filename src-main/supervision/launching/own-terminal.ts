import { stampOf } from '../../base/process/process-list'
import { endTree, markedEnvironment, type ProcessTree } from '../../base/process/process-tree'
import type { Program } from '../../base/process/program'
import type { ProgramRecord } from '../../base/process/run-program'
import { secretVariables } from '../../base/process/spawn'
import type { Exit } from '../terminals/terminal'
import type { Running } from './launch'

/** A program that `swarmdeck run` starts in the operator's terminal. The host hears of it, and can end it. */
export class OwnTerminal implements Running {
  readonly exited: Promise<Exit>
  readonly #record: ProgramRecord
  #tree: ProcessTree
  #settle: (exit: Exit) => void = () => {}

  constructor(program: Program, record: ProgramRecord, hand: (program: Program) => void) {
    this.#record = record
    this.#tree = { mark: record.mark }
    this.exited = new Promise((resolve) => (this.#settle = resolve))
    // The command adds these to its own environment, and only a value can be sent to it.
    const blanks = Object.fromEntries(Object.keys(secretVariables()).map((name) => [name, '']))
    hand({ ...program, env: { ...blanks, ...program.env, ...markedEnvironment(record.mark) } })
  }

  started(pid: number): void {
    this.#record.started(pid)
    // `swarmdeck run` holds its child until it reports the exit. On Windows, nothing else makes the id safe to use.
    this.#tree = { ...this.#tree, pid, birth: stampOf(pid), held: true }
  }

  report(exit: Exit): void {
    this.#tree = { ...this.#tree, held: false }
    this.#settle(exit)
  }

  async end(): Promise<number[]> {
    const survivors = await endTree(this.#tree)
    this.#settle({})
    return survivors
  }
}
