import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { Failure } from '@shared/failure'
import { gitNotStarted, startGit } from './run'

export interface GitObject {
  oid: string
  type: string
  size: number
  /** Empty for an `info` request. */
  content: Buffer
}

interface Request {
  withContent: boolean
  resolve: (object: GitObject | undefined) => void
  reject: (error: Failure) => void
}

const NEWLINE = 0x0a
const HEADER = /^([0-9a-f]{40,64}) (\w+) (\d+)$/

/** One running `git cat-file --batch-command`. It answers in the order asked. */
export class CatFile {
  readonly #child: ChildProcessWithoutNullStreams
  readonly #requests: Request[] = []
  #chunks: Buffer[] = []
  #buffered = 0
  #needed = 0
  #open = true

  constructor(dir: string) {
    this.#child = startGit(dir, ['cat-file', '--batch-command'], { env: { GIT_NO_REPLACE_OBJECTS: '1' } })
    let words = ''
    this.#child.stderr.setEncoding('utf8').on('data', (text: string) => (words = text.trim()))
    this.#child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk))
    this.#child.on('error', (error) => this.#fail(gitNotStarted(dir, error)))
    this.#child.on('close', () => this.#fail(new Failure('git_failed', `git cat-file ended in ${dir}: ${words}`)))
  }

  get open(): boolean {
    return this.#open
  }

  /** `name` must hold no line end. Resolves to `undefined` if there is no such object. */
  ask(command: 'info' | 'contents', name: string): Promise<GitObject | undefined> {
    const { stdin } = this.#child
    return new Promise((resolve, reject) => {
      this.#requests.push({ withContent: command === 'contents', resolve, reject })
      if (!stdin.writableCorked) {
        stdin.cork()
        process.nextTick(() => stdin.uncork())
      }
      stdin.write(`${command} ${name}\n`)
    })
  }

  /** Lets git answer what it was asked, and exit. */
  end(): void {
    this.#open = false
    this.#child.stdin.end()
  }

  #receive(chunk: Buffer): void {
    this.#chunks.push(chunk)
    this.#buffered += chunk.length
    if (this.#buffered < this.#needed) return
    let rest: Buffer = Buffer.concat(this.#chunks)
    this.#needed = 0
    for (let request = this.#requests[0]; request; request = this.#requests[0]) {
      const lineEnd = rest.indexOf(NEWLINE)
      if (lineEnd < 0) break
      const [, oid, type, size] = HEADER.exec(rest.toString('latin1', 0, lineEnd)) ?? []
      const length = oid && request.withContent ? lineEnd + Number(size) + 2 : lineEnd + 1
      if (rest.length < length) {
        this.#needed = length
        break
      }
      this.#requests.shift()
      const content = rest.subarray(lineEnd + 1, length - 1)
      request.resolve(oid && type ? { oid, type, size: Number(size), content } : undefined)
      rest = rest.subarray(length)
    }
    this.#chunks = [rest]
    this.#buffered = rest.length
  }

  #fail(error: Failure): void {
    this.#open = false
    for (const request of this.#requests.splice(0)) request.reject(error)
  }
}
