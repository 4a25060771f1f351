import type { RunView } from '@shared/api/worktree-runs'
import { type Cause, BY_HOST, HOST } from '@shared/events'
import { type ErrorInfo, Failure } from '@shared/failure'
import { unlessAborted } from '../../base/async/waits'
import type { Call } from '../../base/calls/call'
import type { CallTable } from '../../base/calls/call-table'
import { type Commands, failureOf, summaryOf } from './commands'
import type { WorktreeRecords } from './records'
import type { SetUps } from './set-up/set-ups'
import { requireOnDisk, type Worktree } from './worktree'

interface RunParts {
  calls: CallTable
  records: WorktreeRecords
  commands: Commands
  setUps: SetUps
}

interface Run {
  call?: string
  /** Until its processes are gone. */
  live?: { stop: AbortController; over: Promise<void> }
}

/** Starts and stops the `run` command of worktrees, such as a development server. Its output is that of its call. */
export class Runs {
  /** The latest run of each worktree, by path. */
  readonly #latest = new Map<string, Run>()

  constructor(private readonly parts: RunParts) {}

  view(worktree: Worktree): RunView {
    const { call, live } = this.#latest.get(worktree.path) ?? {}
    const command = summaryOf(this.parts.commands.jobs('run', worktree)) || undefined
    return { command, port: worktree.port, call, running: live !== undefined }
  }

  /** A second start while it runs does nothing. */
  start(worktree: Worktree, cause: Cause): void {
    const { calls, commands } = this.parts
    if (this.#latest.get(worktree.path)?.live) return
    worktree.trees.forEach(requireOnDisk)
    const summary = summaryOf(commands.jobs('run', worktree))
    if (!summary) {
      const hint = 'Add one to swarmdeck.yaml, such as "worktree: { run: [npm, run, dev] }".'
      throw new Failure('no_run_command', 'The settings have no command to run in a worktree.', { hint })
    }
    const [run, stop]: [Run, AbortController] = [{}, new AbortController()]
    const own = { agent: HOST, tool: 'worktree_run', summary, causedBy: cause.call, signal: stop.signal }
    const ended = (): void => {
      run.live = undefined
      this.#announce(worktree, 'run_ended', BY_HOST)
    }
    const over = calls
      .runOwn<ErrorInfo | undefined>({ ...own, describe: (error) => ({ error }) }, (call) => {
        run.call = call.id
        return this.#run(worktree, call)
      })
      // Its call says why it failed.
      .then(ended, ended)
    run.live = { stop, over }
    this.#latest.set(worktree.path, run)
    this.#announce(worktree, 'run_started', cause)
  }

  /** Resolves when its processes are gone. */
  async stop({ path }: Worktree): Promise<void> {
    const live = this.#latest.get(path)?.live
    live?.stop.abort()
    await live?.over
  }

  /** For a worktree that is about to go. */
  async forget(worktree: Worktree): Promise<void> {
    await this.stop(worktree)
    this.#latest.delete(worktree.path)
  }

  /** The projects' commands run side by side. */
  async #run(worktree: Worktree, call: Call): Promise<ErrorInfo | undefined> {
    const { commands, setUps } = this.parts
    const waited = worktree.setup === 'running' ? call.waitFor('the set-up of its worktree') : undefined
    await unlessAborted(setUps.ready(worktree), call.signal).finally(waited)
    const jobs = commands.jobs('run', worktree)
    const failures = await Promise.all(
      jobs.map(async (job) => failureOf('run_failed', job, await call.run(job.project, job))),
    )
    // Once the call is over, nothing could stop a server that was left in the background.
    await call.endBackground()
    return failures.find(Boolean)
  }

  #announce({ path }: Worktree, verb: 'run_started' | 'run_ended', cause: Cause): void {
    const { records } = this.parts
    const worktree = records.at(path)
    if (worktree) records.announce(worktree, verb, cause)
  }
}
