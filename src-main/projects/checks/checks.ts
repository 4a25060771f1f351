import { createHash } from 'node:crypto'
import path from 'node:path'
import type { CheckResult } from '@shared/changesets'
import type { CheckStart } from '@shared/checks'
import { commandLine } from '@shared/command-line'
import { HOST } from '@shared/events'
import { Failure, messageOf } from '@shared/failure'
import type { Call } from '../../base/calls/call'
import type { CallTable } from '../../base/calls/call-table'
import type { ProgramResult } from '../../base/process/program'
import type { Settings } from '../../base/workspace/settings'
import type { CheckSettings } from '../../base/workspace/settings-file'
import type { Foundation } from '../../coordination/foundation'
import { branchOf } from '../../coordination/targets'
import { excerptOf, FirstTroubles } from './excerpt'
import { type Layout, type Placed, withCommits } from './layout'
import { Runs } from './runs'
import { type Scratch, ScratchPool } from './scratch'

// So that another branch, or a changeset in review, need not wait for a branch's one run.
const MIN_GATE_FOLDERS = 2

interface ChecksParts extends Foundation<'store' | 'events' | 'settings' | 'calls'> {
  stateDir: string
}

/** One check, to be run in one project. */
export interface Trial extends Pick<CheckStart, 'ref' | 'purpose'> {
  /** What a gate judges. */
  subject?: Pick<CheckStart, 'changesets' | 'first' | 'on_top_of' | 'without'>
  check: CheckSettings
  own: Placed
  /** The other projects. */
  beside: Layout
  signal?: AbortSignal
  causedBy?: string
}

interface Finding {
  passed: boolean
  output: string
  /** The command ran to its own end, so the same files would give the same result. */
  lasting: boolean
}

/** Thrown when the operator, a shutdown or the caller has ended a run, which then says nothing about the files. */
export class CheckCancelled extends Failure {
  readonly result: CheckResult

  constructor(name: string, why: string) {
    super('cancelled', why)
    this.result = {
      name,
      passed: false,
      cancelled: true,
      output: `The check was cancelled before it had a result. ${why}`,
    }
  }
}

/** As the reason of a trial's signal, it is recorded with the run: why its result would have been of no use. */
export class ThrownAway extends Error {}

/** Runs checks in scratch worktrees, each as a call that the operator can watch and cancel. */
export class Checks {
  readonly runs: Runs
  readonly #settings: Settings
  readonly #calls: CallTable
  /** Apart, so that a slow check after a land never holds up the next land. */
  readonly #pools: Record<'gates' | 'others', ScratchPool>

  constructor({ stateDir, store, events, settings, calls }: ChecksParts) {
    const folder = (name: string): string => path.join(stateDir, 'checks', name)
    const gateFolders = (): string[] =>
      Array.from({ length: Math.max(MIN_GATE_FOLDERS, settings.current().gates_at_once) }, (_, index) =>
        folder(`gates-${index + 1}`),
      )
    this.runs = new Runs(store, events)
    this.#settings = settings
    this.#calls = calls
    this.#pools = { gates: new ScratchPool(gateFolders), others: new ScratchPool(() => [folder('others')]) }
  }

  gatesOf(project: string): CheckSettings[] {
    return this.#of(project).filter((check) => check.gate)
  }

  afterLandOf(project: string): CheckSettings[] {
    return this.#of(project).filter((check) => !check.gate)
  }

  /** Whatever keeps it from running is a failure with that cause, but for a cancel, which throws `CheckCancelled`. */
  async run(trial: Trial): Promise<CheckResult> {
    const { check, own, purpose, subject, signal, causedBy } = trial
    const { name } = check
    const layout = withCommits(trial.beside, [own])
    const key = await this.#keyOf(trial, layout)
    const known = this.runs.remembered(key)
    if (known) return { name, passed: known.passed, output: known.output, call: known.call }

    const about = { name, project: own.project.name, ref: branchOf(trial.ref), commit: own.commit, purpose, ...subject }
    const work = async (call: Call): Promise<CheckResult> => {
      const start = { ...about, call: call.id, started_at: Date.now() }
      this.runs.begin(start)
      const { lasting, ...found } = await this.#pools[check.gate ? 'gates' : 'others']
        .lend(call, (scratch) => this.#runIn(scratch, trial, layout, call))
        .catch((error) => ({ passed: false, lasting: false, output: `It could not start. ${messageOf(error)}` }))
      if (call.signal.aborted)
        this.runs.cancel(start, signal?.reason instanceof ThrownAway ? signal.reason.message : undefined)
      else this.runs.end(start, found, lasting ? key : undefined)
      call.signal.throwIfAborted()
      return { name, ...found, call: call.id }
    }
    const summary = `${name} on ${about.ref}: ${commandLine(check.command)}`
    const error = { code: 'check_failed', message: `The check "${name}" failed.` }
    const describe = (result: CheckResult): object => ({ result, ...(!result.passed && { error }) })
    return this.#calls
      .runOwn({ agent: HOST, tool: 'check', summary, signal, causedBy, describe }, work)
      .catch((cause: unknown) => {
        throw cause instanceof Failure && cause.code === 'cancelled' ? new CheckCancelled(name, cause.message) : cause
      })
  }

  #of(project: string): CheckSettings[] {
    return this.#settings.current().checks.filter((check) => check.projects?.includes(project) ?? true)
  }

  async #keyOf({ check, own }: Trial, layout: Layout): Promise<string> {
    const trees = layout.map(async ({ project, commit }) => [
      project.path,
      await project.repository.objects.treeOf(commit),
    ])
    const { worktree } = this.#settings.forProject(own.project.name)
    const facts = [check, worktree, own.project.name, await Promise.all(trees)]
    return createHash('sha256').update(JSON.stringify(facts)).digest('base64url')
  }

  async #runIn(scratch: Scratch, { check, own }: Trial, layout: Layout, call: Call): Promise<Finding> {
    const { name } = own.project
    const failedSetup = await scratch.prepare(layout, own, this.#settings.forProject(name).worktree, call)
    if (failedSetup) {
      const output = `It could not start, because the set-up command failed.\n${outputOf(failedSetup, scratch)}`
      return { passed: false, lasting: false, output }
    }
    const program = { command: check.command, ...scratch.placeOf(own), timeoutMs: check.timeout_s * 1000 }
    const troubles = new FirstTroubles()
    const result = await call.run(name, program, (chunk) => troubles.write(chunk))
    const lasting = result.error === undefined
    return { passed: lasting && result.exitCode === 0, lasting, output: outputOf(result, scratch, troubles) }
  }
}

/** Its paths are from the workspace root, as agents know them. */
export function outputOf(result: ProgramResult, { root }: Scratch, troubles?: FirstTroubles): string {
  const { stdout, stderr, truncated, error, exitCode } = result
  const kept = [stdout.trimEnd(), stderr].filter(Boolean).join('\n')
  const printed = truncated && troubles ? troubles.addedTo(kept) : kept
  const excerpt = excerptOf(printed.replaceAll(`file://${root}/`, '').replaceAll(root + path.sep, ''))
  const ending = error ?? (exitCode === 0 ? '' : `It ended with exit status ${exitCode}.`)
  return [excerpt, ending].filter(Boolean).join('\n')
}
