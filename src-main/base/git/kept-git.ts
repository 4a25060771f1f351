import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { Failure } from '@shared/failure'
import type { Environment } from '../process/spawn'
import { statIfPresent } from './files'
import { gitNotStarted, startGit, gitFailed } from './run'

// Git reads its settings and the clock only at its start, so even one that is in steady use is soon replaced.
const LIFE_MS = 10_000
const IDLE_MS = 2000
// A program that a filter leaves running keeps git's output open after git has exited.
const LAST_WORDS_MS = 1000

interface GitCommand {
  dir: string
  args: readonly string[]
  config: readonly string[]
  env?: Environment
  /** A folder in which git keeps files open. If another program changes the folder, as `git gc` does, the kept git is ended. */
  holds?: string
  /** A request that a kept git has failed at is not given to a new one. */
  isOneTry?: boolean
}

/** A git that takes one request after another on its input. */
class KeptGit {
  readonly endsAt = Date.now() + LIFE_MS
  readonly #child: ChildProcessWithoutNullStreams
  readonly #ended: Promise<Failure>
  #said = ''
  #heard = (): void => {}

  constructor({ dir, args, config, env }: GitCommand) {
    const child = (this.#child = startGit(dir, args, { config, env }))
    let words = ''
    child.stderr.setEncoding('utf8').on('data', (text: string) => (words += text))
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      this.#said += text
      this.#heard()
    })
    child.on('exit', () => {
      setTimeout(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()), LAST_WORDS_MS).unref()
    })
    this.#ended = new Promise((resolve) => {
      child.on('error', (error) => resolve(gitNotStarted(dir, error)))
      child.on('close', (code, killedBy) => resolve(gitFailed(dir, args[0], words, killedBy ?? code)))
    })
  }

  get isRunning(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null
  }

  /** Resolves to what git prints before `lastWords`. Throws git's own words if it exits instead. */
  ask(request: string | Buffer, lastWords: string): Promise<string> {
    this.#said = ''
    this.#child.stdin.write(request)
    return new Promise((resolve, reject) => {
      this.#heard = () => {
        const end = this.#said.indexOf(`${lastWords}\n`)
        if (end >= 0) resolve(this.#said.slice(0, end))
      }
      void this.#ended.then(reject)
    })
  }

  /** Resolves, once git has exited, to what it had to complain of. */
  end(): Promise<Failure> {
    this.#child.stdin.end()
    return this.#ended
  }
}

interface Idle {
  git: KeptGit
  expiry: NodeJS.Timeout
  stamp: number | undefined
}

/** Starting a process blocks the host for longer than a batch of lands takes git, so each is kept for a moment. */
export class KeptGits {
  readonly #idle = new Map<string, Idle>()

  /** Asks a git that nobody else is using. The caller then owns it, until `keep` or its `end`. */
  async ask(command: GitCommand, request: string | Buffer, lastWords: string): Promise<{ git: KeptGit; said: string }> {
    const key = keyOf(command)
    if (this.#idle.get(key)?.stamp !== stampOf(command)) void this.#take(key)?.end()
    const kept = this.#take(key)
    if (kept?.isRunning && command.isOneTry) return { git: kept, said: await kept.ask(request, lastWords) }
    // The kept git may have been killed while it waited, so only a refusal by a new git counts.
    const said = await kept?.ask(request, lastWords).catch(() => undefined)
    if (kept && said !== undefined) return { git: kept, said }
    const git = new KeptGit(command)
    return { git, said: await git.ask(request, lastWords) }
  }

  keep(command: GitCommand, git: KeptGit): void {
    const key = keyOf(command)
    const left = git.endsAt - Date.now()
    if (left <= 0 || this.#idle.has(key)) return void git.end()
    const expiry = setTimeout(() => void this.#take(key)?.end(), Math.min(left, IDLE_MS))
    this.#idle.set(key, { git, expiry, stamp: stampOf(command) })
  }

  async release(): Promise<void> {
    await Promise.all([...this.#idle.keys()].flatMap((key) => this.#take(key)?.end() ?? []))
  }

  #take(key: string): KeptGit | undefined {
    const idle = this.#idle.get(key)
    this.#idle.delete(key)
    clearTimeout(idle?.expiry)
    return idle?.git
  }
}

function stampOf({ holds }: GitCommand): number | undefined {
  return holds === undefined ? undefined : statIfPresent(holds)?.ctimeMs
}

function keyOf({ dir, args }: GitCommand): string {
  return `${args[0]} ${dir}`
}
