import { createInterface, type Interface } from 'node:readline'

/** Asks yes-or-no questions on stderr, and reads a line of stdin for each. */
export class Questions {
  #reader: Interface | undefined
  #lines: AsyncIterator<string> | undefined

  /** An empty line means `byDefault`. The end of the input means no. */
  async agrees(question: string, byDefault: boolean): Promise<boolean> {
    process.stderr.write(`${question} ${byDefault ? '[Y/n]' : '[y/N]'} `)
    this.#reader ??= createInterface({ input: process.stdin, terminal: false })
    this.#lines ??= this.#reader[Symbol.asyncIterator]()
    const interrupted = (): void => this.close()
    process.once('SIGINT', interrupted)
    const line = await this.#lines.next()
    process.off('SIGINT', interrupted)
    if (line.done || !process.stdin.isTTY) process.stderr.write('\n')
    if (line.done) return false
    return line.value.trim() === '' ? byDefault : /^y(es)?$/i.test(line.value.trim())
  }

  close(): void {
    this.#reader?.close()
  }
}
