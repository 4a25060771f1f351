import { HOST } from '@shared/events'
import { type ErrorInfo, messageOf } from '@shared/failure'
import { FairPool } from '../../base/async/fair-pool'
import type { Call } from '../../base/calls/call'
import type { Program, ProgramResult } from '../../base/process/program'
import type { Foundation } from '../../coordination/foundation'
import type { Targets } from '../../coordination/targets'
import { worktreeEnvironment } from './ports'
import { isOnDisk, type Site } from './worktree'

const TIMEOUTS_MS = { setup: 30 * 60_000, teardown: 5 * 60_000 }
// Installs are heavy on disk and network, and twenty at once finish no sooner.
const AT_ONCE = 4
const OUTPUT_IN_MESSAGE = 1500

/** A command of the settings, in one project of a worktree. */
export interface Job extends Program {
  project: string
}

interface Occasion {
  agent?: string
  causedBy?: string
  signal?: AbortSignal
  timeoutMs?: number
}

export function summaryOf(jobs: readonly Job[]): string {
  return [...new Set(jobs.map(({ command }) => command.join(' ')))].join(', ')
}

export function failureOf(code: string, { command, cwd }: Job, result: ProgramResult): ErrorInfo | undefined {
  if (result.exitCode === 0) return undefined
  const output = `${result.stdout}${result.stderr}`.slice(-OUTPUT_IN_MESSAGE)
  const why = result.error ?? `exit status ${result.exitCode}`
  return { code, message: `"${command.join(' ')}" failed in ${cwd}: ${why}\n${output}`.trim() }
}

/** Runs the settings' commands in a worktree, as calls that the operator can watch and cancel. */
export class Commands {
  readonly #pools = { setup: new FairPool(AT_ONCE), teardown: new FairPool(AT_ONCE) }

  constructor(
    private readonly parts: Foundation<'calls' | 'settings'>,
    private readonly targets: Targets,
  ) {}

  /** A command that a shutdown has cut short has no result, and the next host runs it again. */
  get closing(): boolean {
    return this.parts.calls.closing
  }

  jobs(kind: 'setup' | 'run' | 'teardown', { trees, port }: Site): Job[] {
    return trees.flatMap((tree) => {
      const command = this.parts.settings.forProject(tree.project).worktree[kind]
      const root = command && isOnDisk(tree) && this.targets.usable(tree.project)?.dir
      return root ? [{ project: tree.project, command, cwd: tree.dir, env: worktreeEnvironment(root, port) }] : []
    })
  }

  /** Runs it in one project after another. Never throws: it resolves to the reason of a failure. */
  async run(kind: 'setup' | 'teardown', site: Site, occasion: Occasion = {}): Promise<string | undefined> {
    const jobs = this.jobs(kind, site)
    if (jobs.length === 0) return undefined
    const { agent = HOST, causedBy, signal, timeoutMs = TIMEOUTS_MS[kind] } = occasion
    const runAll = async (call: Call): Promise<ErrorInfo | undefined> => {
      let first: ErrorInfo | undefined
      for (const job of kind === 'setup' ? jobs : jobs.toReversed()) {
        const result = await call.run(job.project, { ...job, timeoutMs })
        first ??= failureOf(`${kind}_failed`, job, result)
        if (first && kind === 'setup') break
      }
      return first
    }
    const inTurn = (call: Call): Promise<ErrorInfo | undefined> => {
      const onWait = (): (() => void) =>
        call.waitFor(`other worktrees to be ${kind === 'setup' ? 'set up' : 'torn down'}`)
      return this.#pools[kind].run({ agent: HOST, signal: call.signal, onWait }, () => runAll(call))
    }
    const own = { agent, tool: `worktree_${kind}`, summary: summaryOf(jobs), causedBy, signal }
    return this.parts.calls
      .runOwn<ErrorInfo | undefined>({ ...own, describe: (error) => ({ error }) }, inTurn)
      .then((error) => error?.message, messageOf)
  }
}
