import { type Cause, HOST, BY_HOST } from '@shared/events'
import { type ErrorInfo, messageOf } from '@shared/failure'
import { FairPool } from '../../base/async/fair-pool'
import type { Call } from '../../base/calls/call'
import type { Foundation } from '../../coordination/foundation'
import type { Mailbox } from '../../coordination/notices/mailbox'
import type { WorktreeRecords } from './records'
import type { Worktree } from './worktree'

const TIMEOUT_MS = 30 * 60_000
// Installs are heavy on disk and network, and twenty at once finish no sooner.
const AT_ONCE = 4
const OUTPUT_IN_MESSAGE = 1500

interface SetUpParts extends Foundation<'calls' | 'settings'> {
  records: WorktreeRecords
  mailbox: Mailbox
}

/** Runs the set-up command of new worktrees, each as a call that the operator can watch and cancel. */
export class SetUps {
  readonly #pool = new FairPool(AT_ONCE)
  readonly #running = new Map<string, { stop: AbortController; over: Promise<void> }>()

  constructor(private readonly parts: SetUpParts) {}

  start(worktree: Worktree, cause: Cause): void {
    const { calls, settings, records } = this.parts
    const jobs = worktree.trees.flatMap(({ project, dir }) => {
      const command = settings.forProject(project).worktree.setup
      return command ? [{ project, dir, command }] : []
    })
    records.update(worktree, () => ({ setup: jobs.length > 0 ? 'running' : undefined }))
    if (jobs.length === 0) return
    const run = async (call: Call): Promise<ErrorInfo | undefined> => {
      for (const { project, dir, command } of jobs) {
        const result = await call.run(project, { command, cwd: dir, timeoutMs: TIMEOUT_MS })
        if (result.exitCode === 0) continue
        const output = `${result.stdout}${result.stderr}`.slice(-OUTPUT_IN_MESSAGE)
        const why = result.error ?? `exit status ${result.exitCode}`
        return { code: 'setup_failed', message: `"${command.join(' ')}" failed in ${dir}: ${why}\n${output}`.trim() }
      }
      return undefined
    }
    const stop = new AbortController()
    const summary = [...new Set(jobs.map(({ command }) => command.join(' ')))].join(', ')
    const own = { agent: worktree.agent, tool: 'worktree_setup', summary, causedBy: cause.call, signal: stop.signal }
    const over = calls
      .runOwn<ErrorInfo | undefined>({ ...own, describe: (error) => ({ error }) }, (call) => this.#inTurn(call, run))
      .then((error) => error?.message, messageOf)
      .then((problem) => {
        this.#running.delete(worktree.path)
        // A set-up that shutdown cut short stays `running`, and the next host runs it again.
        if (!stop.signal.aborted && !calls.closing) this.#finish(worktree.path, problem)
      })
    this.#running.set(worktree.path, { stop, over })
  }

  /** Resolves when the set-up command has ended, well or not. */
  async ready({ path }: Worktree): Promise<void> {
    await this.#running.get(path)?.over
  }

  stop(worktree: Worktree): Promise<void> {
    this.#running.get(worktree.path)?.stop.abort()
    return this.ready(worktree)
  }

  #inTurn<T>(call: Call, work: (call: Call) => Promise<T>): Promise<T> {
    const onWait = (): (() => void) => call.waitFor('other worktrees to be set up')
    return this.#pool.run({ agent: HOST, signal: call.signal, onWait }, () => work(call))
  }

  #finish(path: string, problem: string | undefined): void {
    const { records, mailbox } = this.parts
    const worktree = records.present().find((one) => one.path === path)
    if (!worktree) return
    const cause = BY_HOST
    records.put(
      { ...worktree, setup: problem ? 'failed' : 'done', setupProblem: problem },
      { verb: problem ? 'setup_failed' : 'set_up', cause },
    )
    if (problem)
      mailbox.post(
        worktree.agent,
        { agent: HOST, untrusted: { text: `Your worktree is not set up. ${problem}` } },
        cause,
      )
  }
}
